#pragma once

#include <span>
#include <string_view>

namespace warpscope::arch {

/// The parameters of the time model that a GPU's data sheet does not give. Latencies are in cycles,
/// and rates are per SM and cycle. docs/prediction.md explains each constant under its key in a
/// profile.
struct Constants {
  double launch_us;
  double block_start_cycles;
  double block_turnaround;

  double arithmetic_latency;
  double fp64_latency;
  double special_latency;
  double branch_latency;
  double barrier_latency;
  double shared_latency;
  double l1_latency;
  double l2_latency;
  double dram_latency;
  double dram_spread;
  double dram_queueing;

  double issue_lanes;
  double integer_lanes;
  double multiply_lanes;
  double fp64_lanes;
  double special_lanes;
  double tensor_products;
  double access_lanes;

  double l1_kb;
  double pass_cycles;
  double l2_sectors;
  double l2_requests;
  double l2_share;
  double dram_share;
  double dram_scatter;
  double dram_granule;
  double atomic_cycles;
  double float_atomic_cycles;
};

/// The key of one constant in a GPU profile, and the range of values that a profile may give it.
struct ConstantKey {
  std::string_view name;
  double Constants::* value;
  double least;
  double most;
};

std::span<const ConstantKey> constant_keys();

/// Returns the constants of the latest known generation that is not newer than `capability`.
Constants generation_constants(int capability);

}  // namespace warpscope::arch
