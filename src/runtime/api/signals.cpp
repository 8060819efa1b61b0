// The handlers of the signals that end a program, and of accesses to guarded memory.

#include <execinfo.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/api/interface.h"
#include "runtime/crashes.h"

namespace warpscope::runtime {
namespace {

bool can_go_on(const siginfo_t& signal, const mcontext_t& machine) {
  auto& [runtime, mutex] = the_process();
  // Another thread may be in a long call, and a program that is being stopped cannot wait for that.
  std::unique_lock lock(mutex, std::defer_lock);
  std::optional<ProgramClock::Scope> stopped;
  if (is_bad_address(signal)) {
    lock.lock();
    stopped.emplace(runtime.host.clock, false);
  }
  alarm(5);  // The diagnosis needs the heap, which the program may have damaged or locked.
  if (diagnose_signal(runtime.context, signal, machine)) {
    alarm(0);
    return true;
  }
  if (lock.owns_lock() || lock.try_lock()) runtime.close(128 + signal.si_signo);
  return false;
}

void on_signal(int number, siginfo_t* signal, void* context) {
  try {
    if (can_go_on(*signal, static_cast<ucontext_t*>(context)->uc_mcontext)) return;
  } catch (const std::exception& problem) {
    std::fputs(problem.what(), stderr);
  }
  std::signal(number, SIG_DFL);
  raise(number);
}

}  // namespace

void handle_signals(bool also_when_stopped) {
  // The main thread gets a separate stack for the handler, because its own may have overflowed.
  constexpr size_t stack_bytes = 1 << 20;
  const stack_t stack{.ss_sp = std::malloc(stack_bytes), .ss_size = stack_bytes};
  sigaltstack(&stack, nullptr);
  void* frame = nullptr;
  backtrace(&frame, 1);  // The first call loads a library, which a handler must not do.
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(number, &action, nullptr);
  if (!also_when_stopped) return;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

}  // namespace warpscope::runtime
