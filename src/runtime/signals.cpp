#include "runtime/signals.h"

#include <execinfo.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "runtime/runtime.h"

namespace warpscope::runtime {
namespace {

/// The processor names no address that is outside its address space, as the device's are, but a
/// register then holds it.
const LiveAllocation* device_memory_behind(Runtime& runtime, const siginfo_t& signal,
                                           const mcontext_t& machine) {
  if (signal.si_code != SI_KERNEL)
    return runtime.allocations.near(reinterpret_cast<uintptr_t>(signal.si_addr));
  for (const int name : {REG_RAX, REG_RDX, REG_RSI, REG_RDI, REG_RCX, REG_RBX, REG_RBP, REG_R8,
                         REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15}) {
    if (const LiveAllocation* const found = runtime.allocations.near(machine.gregs[name]);
        found != nullptr && !found->is_on_host())
      return found;
  }
  return nullptr;
}

void report_stray(Runtime& runtime, const LiveAllocation& allocation, const SourceLine& where) {
  if (!allocation.is_on_host()) {
    runtime.journal.report_fault(
        FindingKind::device_pointer,
        tr("Line {}: the host follows a pointer to {}, which is in the device's "
           "memory. Copy the data with cudaMemcpy, or use cudaMallocManaged.",
           where.line, allocation.name),
        {where, allocation.where});
  } else if (allocation.freed_at) {
    runtime.journal.report_fault(
        FindingKind::use_after_free,
        tr("Line {}: the host uses {}, which line {} has freed. Free it after its last use.",
           where.line, allocation.name, allocation.freed_at->line),
        {where, *allocation.freed_at});
  } else {
    runtime.journal.report_fault(
        FindingKind::out_of_bounds,
        tr("Line {}: the host goes outside {}. Check the index against the size.", where.line,
           allocation.name),
        {where, allocation.where});
  }
}

Message cause_of(int number) {
  if (number == SIGABRT)
    return tr(
        "The host's code has aborted, as it does for a failed assert, an uncaught exception or a "
        "damaged heap.");
  if (number == SIGFPE) return tr("The host's code has crashed by dividing a whole number by 0.");
  if (number == SIGILL)
    return tr(
        "The host's code has crashed at an illegal instruction. Look for a function without its "
        "return.");
  if (number == SIGINT || number == SIGTERM)
    return tr("The program was stopped while it was still running.");
  return tr(
      "The host's code has crashed on a bad address. Look for a null pointer, an overrun, or a "
      "local array that is too large for the stack.");
}

/// Returns whether the program can go on.
bool look_into(int number, const siginfo_t& signal, const mcontext_t& machine) {
  constexpr greg_t write_bit = 2;
  Runtime& runtime = Runtime::get();
  const bool is_bad_address = number == SIGSEGV || number == SIGBUS;
  // Another thread may be in a long call, and a program that is being stopped cannot wait for that.
  std::unique_lock lock(runtime.mutex, std::defer_lock);
  std::optional<ProgramClock::Scope> stopped;
  if (is_bad_address) {
    lock.lock();
    stopped.emplace(runtime.clock, false);
  }
  alarm(5);  // the program may have broken or locked the heap, which all of this needs
  const SourceLine& where = runtime.host_code.site(machine.gregs[REG_RIP]).where;
  const LiveAllocation* const allocation =
      is_bad_address ? device_memory_behind(runtime, signal, machine) : nullptr;
  if (allocation != nullptr && allocation->is_on_host() && !allocation->freed_at &&
      signal.si_code == SEGV_ACCERR) {
    runtime.hazards.judge_host_access(
        *allocation, reinterpret_cast<uintptr_t>(signal.si_addr) - allocation->address,
        (machine.gregs[REG_ERR] & write_bit) != 0, where);
    alarm(0);
    return true;
  }
  if (allocation != nullptr) report_stray(runtime, *allocation, where);
  runtime.journal.end(
      {allocation != nullptr ? tr("The program crashes there, as it would with a GPU.")
                             : cause_of(number),
       allocation != nullptr ? SourceLine() : where, number != SIGINT && number != SIGTERM});
  if (lock.owns_lock() || lock.try_lock()) runtime.close(128 + number);
  return false;
}

void on_signal(int number, siginfo_t* signal, void* context) {
  try {
    if (look_into(number, *signal, static_cast<ucontext_t*>(context)->uc_mcontext)) return;
  } catch (const std::exception& problem) {
    std::fputs(problem.what(), stderr);
  }
  std::signal(number, SIG_DFL);
  raise(number);
}

}  // namespace

void handle_signals(const Runtime& runtime) {
  // For the main thread, whose own stack may be what has run out.
  constexpr size_t stack_bytes = 1 << 20;
  const stack_t stack{.ss_sp = std::malloc(stack_bytes), .ss_size = stack_bytes};
  sigaltstack(&stack, nullptr);
  void* frame = nullptr;
  backtrace(&frame, 1);  // its first call loads a library
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(number, &action, nullptr);
  if (runtime.order.run_file.empty()) return;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

}  // namespace warpscope::runtime
