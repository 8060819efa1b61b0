#pragma once

#include <deque>

#include "program/desktop/unit_code.h"
#include "program/desktop/unit_description.h"
#include "runtime/allocations.h"
#include "sim/device.h"

namespace warpscope::runtime {

class DeviceContext;

struct LoadedModule;

/// A kernel of a module, which is decoded when it is first used.
struct LoadedKernel : ProgramKernel {
  LoadedModule* module = nullptr;
  std::string name;
  uint32_t number = 0;  ///< Its number in the run's log.
  /// A template for its launches. Its program is null until the kernel has been decoded.
  sim::DeviceLaunch launch;
  uint64_t constants_version = 0;
  std::vector<RuntimeAllocation*> variables;  ///< The module's variables that it can reach.
  bool may_load_pointers = false;
  int most_dynamic_shared = 0;
  std::optional<int> registers;
};

/// The device code of one file, with its kernels and variables. It is parsed when it is first used.
struct LoadedModule {
  /// What `warpscope nvcc` has stored in the file's object. Bare PTX has no description.
  std::optional<UnitDescription> description;
  std::shared_ptr<CompiledUnit> unit;
  std::shared_ptr<UnitCode> builds;
  std::shared_ptr<const sim::ModuleCode> code;  ///< Null until the module has been loaded.
  sim::Device::ModuleId id = 0;
  uint32_t number = 0;                                  ///< Its number in the run's log.
  std::map<std::string, LoadedKernel> kernels;          ///< By symbol.
  std::map<std::string, RuntimeAllocation*> variables;  ///< By symbol.
  /// The host's pointer to each `__managed__` variable, which loading sets.
  std::vector<std::pair<void**, std::string>> managed;
  /// The version of each `__constant__` variable that the emulator has.
  std::map<const RuntimeAllocation*, uint64_t> constant_versions;
  uint64_t constants_version = 0;
};

/// A context's modules. A module needs only PTX. The objects of a program that `warpscope nvcc` has
/// built also describe their sources, and name kernels and variables by addresses on the host.
class Modules {
 public:
  explicit Modules(DeviceContext& context) : context_(context) {}

  LoadedModule& load_ptx(std::string ptx);
  // Both fail if the module has no such symbol.
  LoadedKernel& kernel(LoadedModule& module, const std::string& symbol);
  RuntimeAllocation& variable(LoadedModule& module, const std::string& symbol,
                              bool is_managed = false);

  /// Each object of the program calls this first, and then `add` if it has device code.
  void describe(UnitDescription description);
  LoadedModule& add();
  void add_kernel(LoadedModule& module, const void* on_host, const std::string& symbol);
  void add_variable(LoadedModule& module, const void* on_host, std::string symbol);
  /// Chooses the image that fits the GPU, and loads it unless that has been done.
  void load(LoadedModule& module);
  // Both fail for an address that has not been added.
  LoadedKernel& kernel(const void* on_host);
  RuntimeAllocation& variable(const void* on_host);
  /// The name of the variable that `on_host` stands for, or an empty text.
  std::string variable_name(const void* on_host) const;

  /// Gives the kernel's launch the current values of the `__constant__` variables.
  void refresh_constants(LoadedKernel& kernel);
  int registers_of(LoadedKernel& kernel);
  /// Gives all variables their initial values.
  void reset();

 private:
  void load_unit(LoadedModule& module, CompiledUnit unit,
                 std::map<int, std::map<std::string, int>> registers);
  SharedText source_of(const LoadedKernel& kernel);
  void prepare(LoadedKernel& kernel);

  DeviceContext& context_;
  std::optional<UnitDescription> described_;  ///< Describes the module that is registered next.
  Sources library_sources_;
  std::deque<LoadedModule> modules_;
  std::map<const void*, LoadedKernel*> kernels_;
  std::map<const void*, std::pair<LoadedModule*, std::string>> variables_;
  std::map<RuntimeAllocation*, std::vector<uint8_t>> first_values_;
  uint32_t loaded_ = 0;
  uint32_t prepared_ = 0;
};

}  // namespace warpscope::runtime
