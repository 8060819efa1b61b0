#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/device_launch.h"
#include "sim/memory.h"
#include "sim/module_code.h"
#include "sim/observer_list.h"

namespace warpscope::sim {

/// What outlives a launch: allocations, modules with their variables, and observers.
class Device {
 public:
  /// How the modules' variables are kept. A traced block needs all of its memory virtual.
  enum class Variables : uint8_t { real, virtual_only };
  using ModuleId = size_t;

  explicit Device(Variables variables = Variables::real,
                  uint32_t first_region = first_buffer_region)
      : variables_(variables), memory_(first_region) {}

  GlobalMemory& memory() { return memory_; }
  const GlobalMemory& memory() const { return memory_; }
  /// They hear of each launch that starts after they were added.
  ObserverList& observers() { return observers_; }

  /// Each time with variables of its own.
  ModuleId load(std::shared_ptr<const ModuleCode> code);
  /// A launch of one thread, whose parameters are all 0.
  DeviceLaunch launch_of(ModuleId module, const std::string& kernel);

  /// For DeviceLaunch::grid_barrier. Any number of launches can use it, one after another.
  uint64_t add_grid_barrier();

  /// Replaces all of a `__device__` or `__constant__` variable; zeros follow `bytes`. A launch that
  /// has been made already keeps its constants.
  void set_variable(ModuleId module, const std::string& symbol, std::span<const uint8_t> bytes);
  std::vector<uint8_t> variable(ModuleId module, const std::string& symbol);
  /// Nothing unless the module has a global variable of that name.
  std::optional<uint64_t> address_of(ModuleId module, const std::string& symbol);
  /// The global variable that `address` lies in, or has run out of; null for none.
  const ptx::Variable* variable_at(uint64_t address) const;

 private:
  struct ModuleInstance {
    std::shared_ptr<const ModuleCode> code;
    Placement placement;
    std::shared_ptr<const std::vector<uint8_t>> constants;
  };

  /// Gives places and first values to the variables that `root` needs and that have none.
  void place(ModuleInstance& module, const ptx::Operand& root);
  /// Zeros follow `bytes`.
  Buffer buffer_with(std::string name, uint64_t size, std::vector<uint8_t> bytes) const;
  uint32_t placed_variable(ModuleInstance& module, const std::string& symbol);
  void write_variable(ModuleInstance& module, uint32_t index, std::vector<uint8_t> bytes);

  Variables variables_;
  GlobalMemory memory_;
  std::vector<ModuleInstance> modules_;
  ObserverList observers_;
};

}  // namespace warpscope::sim
