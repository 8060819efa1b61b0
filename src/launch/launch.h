#pragma once

#include <map>

#include "arch/profile.h"
#include "base/message.h"
#include "launch/attachments.h"
#include "launch/coverage.h"
#include "launch/device_code.h"
#include "launch/guessed_values.h"
#include "launch/reference.h"
#include "sim/device_launch.h"

/// The `launch` library defines the value at the centre of warpscope, and the interfaces of what
/// consumes it. A *launch* is one call of a kernel, with all the memory that the kernel can reach.
/// Its *code* is PTX, or data from which a *compiler* derives PTX, and a *build* is one parsed
/// result of that. *Attachments* are optional facts about a launch, such as its problem size or the
/// reference that verifies it. A launch is *loaded* into an emulated device, or run on a *GPU*.
namespace warpscope {

/// Everything that the emulator, the models, a GPU and the views know about one kernel launch.
///
/// A Launch is a plain value, which can be copied, compared, hashed and saved. It does not say
/// whether it came from a built-in kernel, a user's file, a program's run or a launch file. Code
/// that needs more than the launch itself asks for a property or an attachment.
struct Launch {
  std::string name;  ///< The name in captions and in recordings.
  DeviceCode code;
  std::string entry;  ///< The kernel, as --kernel names it. It may be empty if there is only one.
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;  ///< The dynamic shared memory of each block.
  bool is_cooperative = false;
  std::vector<Parameter> parameters;
  std::vector<Allocation> allocations;
  /// The `__device__` and `__constant__` variables that differ from their initialisers, by symbol.
  std::map<std::string, std::vector<uint8_t>> variables;
  std::optional<AddressSpace> address_space;  ///< Without it, the allocations may lie anywhere.
  arch::GpuProfile gpu;
  uint64_t instruction_budget = sim::default_instruction_budget;
  HostLimits host_limits;

  // The remaining members are attachments. Each may keep its default.
  std::string title;     ///< The heading of a page of views.
  std::string function;  ///< The kernel's name in host code.
  std::optional<ProblemSize> problem;
  DerivedShape derived;
  std::optional<Coverage> coverage;
  Workload work = Workload();
  std::optional<Reference> reference;
  std::optional<PublishedRegisters> published_registers;
  std::optional<OptimizationStep> step;
  GuessedValues guessed_values;
  std::vector<std::string> argument_texts;      ///< By parameter, in the form that --arg takes.
  std::optional<UnscaledLaunch> stated_launch;  ///< Present only if no part of it is a guess.
  /// The kernel has run to its end with a far larger instruction budget than a check allows.
  bool is_known_to_end = false;

  bool operator==(const Launch&) const = default;
  /// Equal launches have the same hash, in every process. Texts and arrays remember their own
  /// hashes, so only the first call reads them.
  uint64_t hash() const;

  const std::string& source() const { return code.source.text(); }
  /// The problem size. All of its sides are 1 if the launch has none.
  Size size() const { return problem ? problem->size : Size(); }
  std::string_view sides() const { return problem ? problem->sides : std::string_view(); }
  /// "64", or "64×32×16". It is empty without a problem size.
  std::string size_text() const { return warpscope::size_text(size(), sides()); }
  /// Whether the problem is a vector, so that the blocks are one-dimensional.
  bool is_linear() const { return sides().size() == 1; }
  /// Whether the launch does the same if its allocations get other addresses, as they do on a GPU.
  bool is_relocatable() const;

  uint64_t array_bytes() const;
  /// The indices of the allocations that are outputs.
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
