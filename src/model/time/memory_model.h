#pragma once

#include "arch/occupancy.h"
#include "model/time/l1_model.h"
#include "model/time/traffic.h"

namespace warpscope::model {

/// Models the memory hierarchy for a launch. From the sampled blocks, it estimates which share of
/// each request is served by L1, L2 and DRAM, what the request costs there, and the total traffic.
class MemoryModel {
 public:
  MemoryModel(const SampledLaunch& sampled, const Samples& samples,
              const arch::Occupancy& occupancy);

  const MemoryTraffic& traffic() const { return traffic_; }
  /// Returns a request's cost beyond its lookup in L1. The units that all SMs share are charged as
  /// if one SM had only its share of their throughput.
  Work work_of(const Request& request) const;
  /// Returns the probability that the request misses L1 and has to wait for L2.
  double l2_chance(const Request& request) const;
  /// Returns the expected number of the request's cache lines that come from DRAM.
  double dram_lines(const Request& request) const;
  /// Returns the cycles for which the atomics of the whole launch occupy the busiest place in L2.
  double atomic_cycles() const { return atomic_cycles_; }

 private:
  /// The traffic of all reads, or of all writes, of one allocation.
  struct Direction {
    double sectors = 0;  ///< The sectors that reach L2.
    double bytes = 0;    ///< The bytes that the lanes request.
    double dram_cycles_per_sector = 0;
    double dram_share = 0;  ///< The fraction of those sectors that have to wait for DRAM.
  };
  struct RegionTraffic {
    Direction reads;
    Direction writes;
  };

  const Direction& direction_of(const Site& site) const;
  void count_requests(const Samples& samples);
  void model_dram(const Samples& samples, double wave);

  const SampledLaunch& sampled_;
  double sms_at_work_;
  std::vector<MissRates> misses_;              ///< Indexed by site.
  std::map<uint32_t, RegionTraffic> regions_;  ///< The key is an allocation's region.
  MemoryTraffic traffic_;
  double atomic_cycles_ = 0;
};

}  // namespace warpscope::model
