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

  /// The current call fails. `is_sticky` is for a kernel's fault, which has a finding of its own.
  void add(const CallFailure& failure, bool is_sticky);
  /// The current call has given the GPU work, or has allocated or freed memory.
  void on_success();
  /// For cudaGetLastError, which `clears` the error, and for cudaPeekAtLastError.
  Status last(bool clears);
  /// Reports what only the program's end shows.
  void report_ignored(int exit_status);

 private:
  struct FailedCall {
    const char* name;
    SourceLine where;
    CallFailure failure;
    bool is_looked_at;
  };

  Message failure_text(std::string_view call, int line, Status status) const;

  Host& host_;
  std::vector<FailedCall> failed_;
};

}  // namespace warpscope::runtime
