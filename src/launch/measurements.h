#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "launch/timing.h"

namespace warpscope {

/// When and where one block ran. Times are nanoseconds from the start of the first block. In a
/// modelled schedule, every block takes Schedule::model_block_time.
struct BlockRun {
  uint64_t start = 0;
  uint64_t end = 0;
  uint16_t sm = 0;

  bool operator==(const BlockRun&) const = default;
};

/// The runs of all blocks of a launch, by linear block index.
struct BlockLog {
  std::vector<BlockRun> runs;
  double overhead = 0;  ///< How much the logging has lengthened the launch.
  /// The resident blocks that CUDA allows with the logging code. The next member is without it.
  int blocks_per_sm = 0;
  int plain_blocks_per_sm = 0;

  bool operator==(const BlockLog&) const = default;
};

/// A span of time, in milliseconds from the start of a round trip.
struct Interval {
  double start = 0;
  double end = 0;

  double length() const { return end - start; }
  bool operator==(const Interval&) const = default;
};

struct RoundTripStep {
  Interval host;    ///< From the host's call until it returns.
  Interval device;  ///< The GPU's work for that call. It is empty if there is none.

  bool operator==(const RoundTripStep&) const = default;
};

enum RoundTripStepName : uint8_t {
  allocate_step,
  copy_in_step,
  launch_step,
  synchronise_step,
  copy_out_step
};

using RoundTrip = std::array<RoundTripStep, 5>;

enum class HostMemory : uint8_t { pageable, pinned };

/// The measured roofs of a roofline: the throughput of a kernel that only computes, and the
/// bandwidth of one that only copies.
struct RooflinePeaks {
  double gflops = 0;
  double gb_per_s = 0;
  bool operator==(const RooflinePeaks&) const = default;
};

}  // namespace warpscope
