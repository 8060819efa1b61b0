#pragma once

#include <ucontext.h>

#include <csignal>

namespace warpscope::runtime {

class DeviceContext;

/// Logs why the host's code has got a signal, and where that code stood. An access of a page that
/// the HazardTracker guards is checked instead, and only then can the program go on, for which this
/// returns true. It must be called in the signal's handler.
bool diagnose_signal(DeviceContext& context, const siginfo_t& signal, const mcontext_t& machine);

inline bool is_bad_address(const siginfo_t& signal) {
  return signal.si_signo == SIGSEGV || signal.si_signo == SIGBUS;
}

}  // namespace warpscope::runtime
