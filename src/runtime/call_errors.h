#pragma once

#include "runtime/status.h"

namespace warpscope::runtime {

class Host;

/// The name that a launch with <<<…>>> has as a call.
constexpr const char* launch_name = "<<<>>>";

/// The latest error of one host thread.
struct LastError {
  Status status = Status::success;
  const char* call = nullptr;  ///< Null for a kernel's fault.
  SourceLine where;
  SourceLine later_success;  ///< The latest call that has succeeded since the error.
};

/// The error codes that calls have returned, and what the program has done about them. CUDA keeps
/// each host thread's latest error until cudaGetLastError takes it. This class does the same, and
/// reports errors that the program ignores or blames on a later call.
class CallErrors {
 public:
  explicit CallErrors(Host& host) : host_(host) {}

  /// Notes that the current call fails. `is_sticky` marks a kernel's fault, which has a finding of
  /// its own.
  void add(const CallFailure& failure, bool is_sticky);
  /// Notes that the current call has given the GPU work, or has allocated or freed memory.
  void on_success();
  /// Answers cudaGetLastError, which `clears` the error, and cudaPeekAtLastError.
  Status last(bool clears);
  /// Reports the errors that the program has ended without handling.
  void report_ignored(int exit_status);

 private:
  struct FailedCall {
    const char* name;
    SourceLine where;
    CallFailure failure;
    bool is_checked;
  };

  Message failure_text(std::string_view call, int line, Status status) const;

  Host& host_;
  std::vector<FailedCall> failed_;
};

}  // namespace warpscope::runtime
