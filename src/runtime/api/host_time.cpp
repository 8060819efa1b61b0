// The host's timers and timed waits. The linker sends the program's own calls here, so that they
// use the program's clock, while the runtime and the system's libraries keep real time.

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <chrono>

#include "runtime/api/interface.h"

namespace warpscope::runtime {
namespace {

using std::chrono::nanoseconds;
using std::chrono::seconds;

const ProgramClock& program_clock() { return the_process().runtime.host.clock; }

/// Reads a clock that is fine enough to time a kernel.
int read_timer(clockid_t id, timespec* time) {
  DeviceContext& context = the_process().runtime.context;
  if (context.host_timers.needs_next_reading())
    api_call_always("clock", [](DeviceContext& own) { own.host_timers.on_reading(); });
  return time != nullptr && context.host.clock.read(id, *time) ? 0 : clock_gettime(id, time);
}

nanoseconds timer_now(clockid_t id) {
  timespec time{};
  read_timer(id, &time);
  return seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

timeval in_microseconds(nanoseconds time) {
  return {time / seconds(1), time % seconds(1) / std::chrono::microseconds(1)};
}

timespec real_deadline(const timespec* deadline) {
  return program_clock().real_deadline(*deadline);
}

/// Calls the function that `wrapper` stands in for, where our C library's headers do not declare
/// it.
template <class Result, class... Arguments>
Result call_wrapped(const char* wrapper, Arguments... arguments) {
  void* const function = dlsym(RTLD_DEFAULT, wrapper + std::string_view("__wrap_").size());
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

/// Stands in for the timed wait of std::future.
bool wait_for_future(const char* wrapper, void* self, unsigned* address, unsigned value,
                     bool has_deadline, seconds whole, nanoseconds rest) {
  const timespec deadline{whole.count(), rest.count()};
  const timespec real = real_deadline(&deadline);
  return call_wrapped<bool>(wrapper, self, address, value, has_deadline, seconds(real.tv_sec),
                            nanoseconds(real.tv_nsec));
}

}  // namespace

extern "C" {

int __wrap_clock_gettime(clockid_t id, timespec* time) { return read_timer(id, time); }
int __wrap_timespec_get(timespec* time, int base) {
  return base == TIME_UTC && read_timer(CLOCK_REALTIME, time) == 0 ? base : 0;
}
int __wrap_gettimeofday(timeval* time, struct timezone* zone) {
  const int status = gettimeofday(time, zone);
  if (time != nullptr) *time = in_microseconds(timer_now(CLOCK_REALTIME));
  return status;
}
int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() { return timer_now(CLOCK_MONOTONIC).count(); }
int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() { return timer_now(CLOCK_REALTIME).count(); }
double __wrap_omp_get_wtime() {
  return std::chrono::duration<double>(timer_now(CLOCK_MONOTONIC)).count();
}

// A host that waits for a GPU spins, so these three processor times include that wait.
clock_t __wrap_clock() {
  return timer_now(CLOCK_PROCESS_CPUTIME_ID) / (nanoseconds(seconds(1)) / CLOCKS_PER_SEC);
}
clock_t __wrap_times(tms* used) {
  const clock_t real = times(used);
  if (program_clock().is_real()) return real;
  const clock_t ticks =
      timer_now(CLOCK_PROCESS_CPUTIME_ID) / (nanoseconds(seconds(1)) / sysconf(_SC_CLK_TCK));
  if (used != nullptr) *used = {ticks, 0, used->tms_cutime, used->tms_cstime};
  return ticks;
}
int __wrap_getrusage(int who, rusage* usage) {
  const int status = getrusage(who, usage);
  if (status != 0 || who == RUSAGE_CHILDREN || program_clock().is_real()) return status;
  usage->ru_utime = in_microseconds(timer_now(CLOCK_PROCESS_CPUTIME_ID));
  usage->ru_stime = {};
  return status;
}

/// Most programs call this to seed random numbers, which is no reason to predict their launches.
time_t __wrap_time(time_t* copy) {
  timespec now{time(nullptr), 0};
  program_clock().read(CLOCK_REALTIME, now);
  if (copy != nullptr) *copy = now.tv_sec;
  return now.tv_sec;
}

int __wrap_clock_nanosleep(clockid_t id, int flags, const timespec* time, timespec* left) {
  const timespec real = flags == TIMER_ABSTIME ? real_deadline(time) : *time;
  return clock_nanosleep(id, flags, &real, left);
}
int __wrap_sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  const timespec real = real_deadline(deadline);
  return sem_timedwait(semaphore, &real);
}
int __wrap_pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                  const timespec* deadline) {
  const timespec real = real_deadline(deadline);
  return pthread_cond_timedwait(condition, mutex, &real);
}
int __wrap_pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) {
  const timespec real = real_deadline(deadline);
  return pthread_mutex_timedlock(mutex, &real);
}
int __wrap_pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t id,
                                  const timespec* deadline) {
  const timespec real = real_deadline(deadline);
  return call_wrapped<int>(__func__, condition, mutex, id, &real);
}
int __wrap_pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t id, const timespec* deadline) {
  const timespec real = real_deadline(deadline);
  return call_wrapped<int>(__func__, mutex, id, &real);
}
bool __wrap__ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE(
    void* self, unsigned* address, unsigned value, bool has_deadline, seconds whole,
    nanoseconds rest) {
  return wait_for_future(__func__, self, address, value, has_deadline, whole, rest);
}
bool __wrap__ZNSt28__atomic_futex_unsigned_base26_M_futex_wait_until_steadyEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE(
    void* self, unsigned* address, unsigned value, bool has_deadline, seconds whole,
    nanoseconds rest) {
  return wait_for_future(__func__, self, address, value, has_deadline, whole, rest);
}
}

}  // namespace warpscope::runtime
