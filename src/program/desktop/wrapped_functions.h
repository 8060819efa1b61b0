#pragma once

#include <array>

namespace warpscope {

/// The linker sends a program's calls of these functions to the runtime's `__wrap_` versions.
// clang-format off
constexpr std::array wrapped_functions{
    // The runtime learns the sizes of the host's arrays.
    "malloc", "calloc", "realloc", "free", "_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm",
    // The host's timers read the program's clock.
    "clock_gettime", "gettimeofday", "timespec_get", "clock", "time", "times", "getrusage", "omp_get_wtime",
    "_ZNSt6chrono3_V212steady_clock3nowEv", "_ZNSt6chrono3_V212system_clock3nowEv",
    // A deadline that comes from that clock is converted back to real time.
    "clock_nanosleep", "sem_timedwait", "pthread_cond_timedwait", "pthread_mutex_timedlock",
    "_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE",
    "_ZNSt28__atomic_futex_unsigned_base26_M_futex_wait_until_steadyEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE",
    "pthread_cond_clockwait", "pthread_mutex_clocklock",
};
// clang-format on

}  // namespace warpscope
