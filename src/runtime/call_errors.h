#pragma once

#include "runtime/failure.h"

namespace warpscope::runtime {

class Runtime;

/// The error codes that calls have returned, and what the program has done about them. CUDA keeps
/// each host thread's latest error until cudaGetLastError takes it. This class does the same, and
/// reports errors that the program ignores or blames on a later call.
class CallErrors {
 public:
  explicit CallErrors(Runtime& runtime) : runtime_(runtime) {}

  /// The current call fails. `is_sticky` is for a kernel's fault, which has a finding of its own.
  void add(const Failure& failure, bool is_sticky);
  /// The current call has given the GPU work, or has allocated or freed memory.
  void on_success();
  /// For cudaGetLastError, which `clears` the error, and for cudaPeekAtLastError.
  cudaError_t last(bool clears);
  static void clear();
  /// Reports what only the program's end shows.
  void report_ignored(int exit_status);

 private:
  struct FailedCall {
    const char* name;
    SourceLine where;
    Failure failure;
    bool is_looked_at;
  };

  Runtime& runtime_;
  std::vector<FailedCall> failed_;
};

}  // namespace warpscope::runtime
