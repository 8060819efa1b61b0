#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/device_launch.h"
#include "sim/memory.h"
#include "sim/module_code.h"
#include "sim/observer_list.h"

namespace warpscope::sim {

/// This library is the emulator, which interprets PTX a warp at a time.
///
/// A ModuleCode decodes each kernel into a Program of Ops. A DeviceLaunch adds the grid and the
/// parameters. A launch runs as BlockGroups of co-resident Blocks; each Block has Warps, whose
/// lanes move together in Paths. GridRunner runs whole grids, Tracer steps through one block, and
/// Checker looks for errors. An Observer hears of everything that a run does.
///
/// A Device holds what outlives a launch: allocations, modules with their variables, and observers.
class Device {
 public:
  /// How the modules' variables are kept. A traced block needs all of its memory virtual; see
  /// Buffer.
  enum class Variables : uint8_t { real, virtual_only };
  using ModuleId = size_t;

  explicit Device(Variables variables = Variables::real,
                  uint32_t first_region = first_buffer_region)
      : variables_(variables), memory_(first_region) {}

  GlobalMemory& memory() { return memory_; }
  const GlobalMemory& memory() const { return memory_; }
  /// The observers hear of each launch that starts after they were added.
  ObserverList& observers() { return observers_; }

  /// Loads a module. Loading the same code again gives a module with variables of its own.
  ModuleId load(std::shared_ptr<const ModuleCode> code);
  /// A launch of one thread, whose parameters are all 0.
  DeviceLaunch launch_of(ModuleId module, const std::string& kernel);

  /// Allocates the counter for DeviceLaunch::grid_barrier. Any number of launches can use it, one
  /// after another.
  uint64_t add_grid_barrier();

  /// Replaces all of a `__device__` or `__constant__` variable; zeros follow `bytes`. A launch that
  /// has been made already keeps its constants.
  void set_variable(ModuleId module, const std::string& symbol, std::span<const uint8_t> bytes);
  std::vector<uint8_t> variable(ModuleId module, const std::string& symbol);
  /// Returns nothing unless the module has a global variable of that name.
  std::optional<uint64_t> address_of(ModuleId module, const std::string& symbol);
  /// The global variable that `address` lies in, or has run out of; null for none.
  const ptx::Variable* variable_at(uint64_t address) const;

 private:
  struct ModuleInstance {
    std::shared_ptr<const ModuleCode> code;
    Placement placement;
    std::shared_ptr<const std::vector<uint8_t>> constants;
  };

  /// Gives addresses and initial values to the variables that `root` needs and that have none yet.
  void place(ModuleInstance& module, const ptx::Operand& root);
  /// A buffer of `size` bytes that starts with `bytes` and continues with zeros.
  Buffer buffer_with(std::string name, uint64_t size, std::vector<uint8_t> bytes) const;
  uint32_t placed_variable(ModuleInstance& module, const std::string& symbol);
  void write_variable(ModuleInstance& module, uint32_t index, std::vector<uint8_t> bytes);

  Variables variables_;
  GlobalMemory memory_;
  std::vector<ModuleInstance> modules_;
  ObserverList observers_;
};

}  // namespace warpscope::sim
