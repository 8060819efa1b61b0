#include "runtime/runtime.h"

#include <utility>

namespace warpscope::runtime {

Status Runtime::call(HostThread& thread, const char* name, const CallBody& body,
                     AfterFault after_fault) {
  if (after_fault == AfterFault::fails && context.sticky_error() != Status::success)
    return context.sticky_error();
  const ProgramClock::Scope stopped(host.clock, false);
  const Host::Call outer = std::exchange(host.call, {&thread, name});
  if (depth_++ == 0) context.hazards.lift_guards();
  Status status = Status::success;
  std::exception_ptr refusal;
  try {
    try {
      context.polled_flags.refuse_if_changed(context.streams.host(), context.streams.host());
      body(context);
    } catch (const CallFailure& failure) {
      status = failure.status;
      if (status != Status::not_ready) host.errors.add(failure, status == context.sticky_error());
    }
  } catch (const std::exception& problem) {
    host.log_refusal(message_of(problem));
    refusal = std::current_exception();
  }
  if (host.tracking.is_used_up()) context.hazards.forget_all();
  if (--depth_ == 0) {
    context.is_launching_graph = false;
    host.tracking.spend(context.hazards.guard_host_memory());
  }
  host.call = outer;
  if (refusal) std::rethrow_exception(refusal);
  return status;
}

void Runtime::close(int exit_status) {
  context.launcher.check().finish();
  host.log.report_unreplaced();
  host.errors.report_ignored(exit_status);
  context.host_timers.report_early_reading();
  context.leaks.report(host.log, exit_status == 0);
  context.report_lost_output();
}

}  // namespace warpscope::runtime
