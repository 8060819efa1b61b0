#include "runtime/host_timers.h"

#include <utility>

#include "runtime/runtime.h"

namespace warpscope::runtime {
namespace {

double thread_processor_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

bool follows_directly(const CallSite& later, const CallSite& earlier) {
  for (const SourceLine& second : {later.where, later.caller}) {
    for (const SourceLine& first : {earlier.where, earlier.caller}) {
      const bool is_same_call = second == earlier.caller && first == earlier.caller;
      if (!is_same_call && first.line > 0 && second.file == first.file &&
          second.line >= first.line && second.line <= first.line + 2)
        return true;
    }
  }
  return false;
}

}  // namespace

void HostTimers::on_work(const Doer& doer, bool is_asynchronous) {
  has_seen_work_ = needs_next_reading_ = true;
  synchronization_.reset();
  if (is_asynchronous && reader_ == std::this_thread::get_id())
    unawaited_ = Unawaited{doer, thread_processor_ms()};
}

void HostTimers::on_synchronization() {
  if (suspect_) synchronization_ = runtime_.site();
}

bool HostTimers::explains_suspect(const CallSite& reading) {
  if (reading.path == suspect_->reading.path) {
    loop_conditions_.insert(reading.path);
    return true;
  }
  // The suspect has started a timer for later work, and this reading stops that timer properly.
  if (unawaited_) return runtime_.streams.host().has(unawaited_->doer.turn);
  // The program shows both the time of the call and the time of the work.
  return synchronization_ && follows_directly(reading, *synchronization_);
}

void HostTimers::on_reading() {
  // After this much work of its own, the host may be timing that work while the GPU runs.
  constexpr double own_work_ms = 1;
  const bool is_same_thread = reader_ == std::this_thread::get_id();
  const bool is_early = unawaited_ && is_same_thread &&
                        !runtime_.streams.host().has(unawaited_->doer.turn) &&
                        thread_processor_ms() - unawaited_->processor_ms < own_work_ms;
  runtime_.launcher.start_timing();
  if (has_seen_work_) runtime_.note_modelled_times();
  if (suspect_ && explains_suspect(runtime_.site())) suspect_.reset();
  report_suspect();
  if (is_early && !loop_conditions_.contains(runtime_.site().path))
    suspect_ = Suspect{unawaited_->doer, runtime_.site()};
  unawaited_.reset();
  synchronization_.reset();
  reader_ = std::this_thread::get_id();
  needs_next_reading_ = suspect_.has_value();
}

void HostTimers::report_suspect() {
  if (!suspect_) return;
  const auto [doer, reading] = *std::exchange(suspect_, std::nullopt);
  // A timer in a helper function is named by the line that calls the helper.
  const bool is_in_helper = reading.caller.line > 0 && reading.caller != doer.caller;
  const SourceLine& where = is_in_helper ? reading.caller : reading.where;
  runtime_.journal.report(
      FindingKind::missing_sync,
      tr("Line {} reads the host's clock while {} from line {} may still be running. That call "
         "returns before the GPU has done the work, so the timer measures only the call. Call "
         "cudaDeviceSynchronize() before you read the clock.",
         where.line, doer.name, doer.where.line),
      {where, reading.where, doer.where}, doer.launch);
}

}  // namespace warpscope::runtime
