#pragma once

#include <map>

#include "arch/profile.h"
#include "base/message.h"
#include "launch/extras.h"
#include "launch/module.h"
#include "launch/program_state.h"
#include "sim/device_launch.h"

namespace warpscope {

/// All that the emulator, the models, a GPU and the views need to know of one launch.
struct Launch {
  std::string name;  ///< for people, and in recordings
  Module module;
  std::string entry;  ///< the kernel, as --kernel gives it; empty where the module has only one
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;
  std::vector<Parameter> parameters;
  std::vector<Allocation> allocations;
  /// By symbol: those of the module's variables that no longer have their first values.
  std::map<std::string, std::vector<uint8_t>> variables;
  arch::GpuProfile gpu;
  uint64_t instruction_budget = sim::default_instruction_budget;
  LaunchExtras extras;
  std::shared_ptr<const ProgramState> program;  ///< null unless a running program made it

  const std::string& source() const { return *module.source; }
  uint64_t array_bytes() const;
  std::vector<size_t> outputs() const;
  /// Null for a parameter that is not a pointer.
  const Allocation* pointed_at_by(size_t parameter) const {
    const Pointer* const pointer = parameters[parameter].as_pointer();
    return pointer != nullptr ? &allocations[pointer->allocation] : nullptr;
  }
  /// Of the parameters that point into `allocation`, the one that starts nearest before `offset`.
  std::optional<size_t> parameter_into(size_t allocation, int64_t offset = 0) const;
  /// "A[3][4]", or "in[7]"
  std::string element_name(size_t allocation, Cell cell) const;
  /// "matmul-tiled, size 64, blocks of 16×16"
  Message description() const;
  /// "matmul-tiled, 64, 16×16"
  Message short_description() const;
};

}  // namespace warpscope
