#include "runtime/call_errors.h"

#include <utility>

#include "runtime/runtime.h"

namespace warpscope::runtime {
namespace {

struct ThreadError {
  cudaError_t code = cudaSuccess;
  const char* call = nullptr;  ///< Null for a kernel's fault.
  SourceLine where;
  SourceLine later_success;
};

ThreadError& thread_error() {
  // A program may still call the runtime after its threads' destructors have run.
  thread_local ThreadError& error = *new ThreadError;
  return error;
}

Message failure_text(std::string_view call, int line, cudaError_t code) {
  return call == launch_name ? tr("The launch on line {} fails with {}", line, error_name(code))
                             : tr("{} on line {} fails with {}", call, line, error_name(code));
}

}  // namespace

void CallErrors::add(const Failure& failure, bool is_sticky) {
  constexpr size_t most_kept = 1000;
  thread_error() = {failure.code};
  if (is_sticky) return;
  const char* const name = runtime_.name();
  thread_error() = {failure.code, name, runtime_.site().where};
  runtime_.record({.error = error_name(failure.code)}, {});
  if (failed_.size() < most_kept)
    failed_.push_back({name, runtime_.site().where, failure,
                       !runtime_.written().is_discarded && std::string_view(name) != launch_name});
}

void CallErrors::on_success() {
  ThreadError& error = thread_error();
  if (error.call != nullptr) error.later_success = runtime_.site().where;
}

void CallErrors::clear() { thread_error() = {}; }

cudaError_t CallErrors::last(bool clears) {
  const ThreadError error = clears ? std::exchange(thread_error(), {}) : thread_error();
  // Programs, and libraries such as Thrust, also ask only in order to clear the error.
  if (error.code == cudaSuccess || runtime_.written().is_discarded) return error.code;
  for (FailedCall& call : failed_) call.is_looked_at = true;
  if (error.later_success.line > 0) {
    const CallSite& site = runtime_.site();
    runtime_.journal.warn(
        FindingKind::stale_error,
        tr("{}. CUDA keeps that error until it is cleared, so {} on line {} returns it although "
           "the later call on line {} has succeeded. Check the failing call itself, and then call "
           "cudaGetLastError() to clear its error.",
           failure_text(error.call, error.where.line, error.code), runtime_.name(), site.where.line,
           error.later_success.line),
        {site.where, error.where});
  }
  return error.code;
}

void CallErrors::report_ignored(int exit_status) {
  for (const auto& [name, where, failure, is_looked_at] : failed_) {
    const std::string_view call = name;
    const Message lead = failure_text(call, where.line, failure.code);
    const Message reason = failure.reason.empty() ? Message() : " " + failure.reason;
    // A program that has seen the error and ended well has meant it, unless it has copied wrongly.
    const bool is_copy = call.starts_with("cudaMemcpy") || call.starts_with("cudaMemset");
    if (failure.kind && (!is_looked_at || exit_status != 0 || is_copy))
      runtime_.journal.report(*failure.kind, lead + "." + reason, {where, failure.related});
    if (is_looked_at || (failure.kind && call != launch_name)) continue;
    runtime_.journal.report(
        FindingKind::api_error,
        tr("{}, and the program never looks.", lead) +
            (failure.kind ? " " + tr("Call cudaGetLastError() after a launch.") : reason),
        {where});
  }
}

}  // namespace warpscope::runtime
