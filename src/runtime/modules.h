#pragma once

#include <deque>

#include "program/program_code.h"
#include "program/unit_description.h"
#include "runtime/allocations.h"
#include "sim/device.h"

namespace warpscope::runtime {

class Runtime;

/// The device code of one .cu file. It is read when it is first needed.
struct LiveModule {
  std::optional<UnitDescription> description;  ///< none for a file that nvcc itself has compiled
  std::shared_ptr<CompiledUnit> unit;
  std::shared_ptr<UnitCode> builds;
  std::shared_ptr<const sim::ModuleCode> code;
  sim::Device::ModuleId id = 0;
  uint32_t number = 0;
  std::map<std::string, LiveAllocation*> variables;  ///< by symbol
  std::vector<std::pair<void**, std::string>> managed;
  std::map<const LiveAllocation*, uint64_t> constant_versions;  ///< that the device has
  uint64_t constants_version = 0;
};

struct LiveKernel : ProgramKernel {
  LiveModule* module = nullptr;
  std::string name;
  uint32_t number = 0;
  sim::DeviceLaunch launch;  ///< with its program and constants
  uint64_t constants_version = 0;
  std::shared_ptr<ProgramCode> code;
  std::vector<LiveAllocation*> variables;  ///< that it can reach
  bool may_load_pointers = false;
  int most_dynamic_shared = 0;
  std::optional<int> registers;
};

/// What nvcc's code registers as a program starts.
class Modules {
 public:
  explicit Modules(Runtime& runtime) : runtime_(runtime) {}

  /// Each object of the program calls this first, and then `add` if it has device code.
  void describe(UnitDescription description);
  LiveModule& add();
  /// The program's own files, as they were when it was built.
  const Sources& sources() const { return sources_; }
  void add_kernel(LiveModule& module, const void* on_host, std::string symbol);
  void add_variable(LiveModule& module, const void* on_host, std::string symbol);
  void load(LiveModule& module);

  /// Both throw Failure for an address that stands for none.
  LiveKernel& kernel(const void* on_host);
  LiveAllocation& variable(const void* on_host);
  /// The name of the variable that `on_host` stands for; empty for none.
  std::string variable_name(const void* on_host) const;
  /// Gives its launch the constants as they are now.
  void refresh_constants(LiveKernel& kernel);
  int registers_of(LiveKernel& kernel);
  /// Gives all variables their first values.
  void reset();

 private:
  LiveAllocation& variable_in(LiveModule& module, const std::string& symbol,
                              bool is_managed = false);
  SharedText source_of(const LiveKernel& kernel);
  void prepare(LiveKernel& kernel);

  Runtime& runtime_;
  std::optional<UnitDescription> described_;  ///< of the module that is registered next
  Sources sources_;
  Sources library_sources_;
  std::deque<LiveModule> modules_;
  std::map<const void*, LiveKernel> kernels_;
  std::map<const void*, std::pair<LiveModule*, std::string>> variables_;
  std::map<LiveAllocation*, std::vector<uint8_t>> first_values_;
  uint32_t loaded_ = 0;
  uint32_t prepared_ = 0;
};

}  // namespace warpscope::runtime
