#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace warpscope::sim {

// clang-format off
enum class Channel : uint8_t {
  global_load, global_store, global_atomic, shared_load, shared_store, shared_atomic,
  local, constant, texture,
};
// clang-format on
constexpr size_t channel_count = 9;

constexpr bool is_global(Channel channel) { return channel <= Channel::global_atomic; }
constexpr bool is_shared(Channel channel) {
  return channel >= Channel::shared_load && channel <= Channel::shared_atomic;
}

/// The totals of the memory requests on one channel.
struct Traffic {
  uint64_t requests = 0;  ///< Warp instructions with at least one active lane.
  uint64_t lanes = 0;
  uint64_t bytes = 0;   ///< The bytes that the lanes asked for.
  uint64_t cost = 0;    ///< Sectors of global memory, or wavefronts of shared memory.
  uint64_t excess = 0;  ///< The part of `cost` that a better pattern would save.

  Traffic& operator+=(const Traffic& other) {
    requests += other.requests;
    lanes += other.lanes;
    bytes += other.bytes;
    cost += other.cost;
    excess += other.excess;
    return *this;
  }
  bool operator==(const Traffic&) const = default;
};

/// Counts what the PTX did, as written. The counts are modelled, because a GPU runs machine code.
struct Counters {
  uint64_t instructions = 0;  ///< Each execution by a warp counts once.
  uint64_t active_lanes = 0;  ///< The active lanes, summed over all those executions.
  std::array<Traffic, channel_count> traffic{};

  Traffic& operator[](Channel channel) { return traffic[static_cast<size_t>(channel)]; }
  const Traffic& operator[](Channel channel) const { return traffic[static_cast<size_t>(channel)]; }

  Traffic global() const { return sum_of_three(Channel::global_load); }
  Traffic shared() const { return sum_of_three(Channel::shared_load); }

  Counters& operator+=(const Counters& other) {
    instructions += other.instructions;
    active_lanes += other.active_lanes;
    for (size_t i = 0; i < channel_count; ++i) traffic[i] += other.traffic[i];
    return *this;
  }
  bool operator==(const Counters&) const = default;

 private:
  Traffic sum_of_three(Channel first) const {
    Traffic sum;
    for (size_t i = 0; i < 3; ++i) sum += traffic[static_cast<size_t>(first) + i];
    return sum;
  }
};

}  // namespace warpscope::sim
