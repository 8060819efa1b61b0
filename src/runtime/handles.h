#pragma once

#include <cstdint>

/// The names by which a program refers to the runtime's objects. A handle is a number and not a
/// pointer, so that a stale or made-up one is refused instead of followed.
namespace warpscope::runtime {

enum class StreamHandle : uintptr_t {
  default_stream,  ///< The legacy stream, unless the program has chosen per-thread streams.
  legacy,          ///< The stream that synchronizes with all blocking streams.
  per_thread,      ///< A blocking stream of the calling thread's own.
};
enum class EventHandle : uintptr_t {};
enum class GraphHandle : uintptr_t {};
enum class ExecutableGraphHandle : uintptr_t {};

}  // namespace warpscope::runtime
