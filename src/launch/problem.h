#pragma once

#include <optional>

#include "arch/finding.h"
#include "base/message.h"
#include "launch/toolchain.h"

namespace warpscope {

/// Thrown for a launch that is kept off the GPU, because it failed its trial run in the emulator.
class TrialRunFailure : public Fault {
 public:
  using Fault::Fault;
};

/// An error as a value: the reason why some background work has no result.
struct Problem {
  Message message;                 ///< Empty if there is no problem.
  std::optional<Finding> finding;  ///< Set if the kernel or its launch is at fault.
  std::optional<std::vector<Diagnostic>> compile_errors;
  bool failed_trial_run = false;

  bool empty() const { return message.empty(); }
  /// The compiler's diagnostics, or else the message as one diagnostic on line 0.
  std::vector<Diagnostic> diagnostics() const {
    if (compile_errors && !compile_errors->empty()) return *compile_errors;
    return empty() ? std::vector<Diagnostic>() : std::vector{Diagnostic{0, message}};
  }
};

inline Problem problem_of(const std::exception& error) {
  Problem problem{.message = message_of(error),
                  .failed_trial_run = dynamic_cast<const TrialRunFailure*>(&error) != nullptr};
  if (const auto* const fault = dynamic_cast<const Fault*>(&error))
    problem.finding = fault->finding();
  if (const auto* const refusal = dynamic_cast<const CompileError*>(&error))
    problem.compile_errors = refusal->diagnostics();
  return problem;
}

}  // namespace warpscope
