#pragma once

namespace warpscope {

/// What one launch moves at each level of global memory. All of it is modelled.
struct MemoryTraffic {
  double load_sectors = 0;  ///< that the kernel's loads ask for
  double lane_bytes = 0;    ///< that all lanes load and store
  double l2_read_sectors = 0;
  double l2_write_sectors = 0;
  double cold_dram_read_bytes = 0;  ///< where the caches start empty
  // Where the launch is repeated, as it is to be timed.
  double dram_read_bytes = 0;
  double dram_write_bytes = 0;
  double cold_dram_write_bytes = 0;

  MemoryTraffic& operator+=(const MemoryTraffic& other) {
    load_sectors += other.load_sectors;
    lane_bytes += other.lane_bytes;
    l2_read_sectors += other.l2_read_sectors;
    l2_write_sectors += other.l2_write_sectors;
    cold_dram_read_bytes += other.cold_dram_read_bytes;
    dram_read_bytes += other.dram_read_bytes;
    dram_write_bytes += other.dram_write_bytes;
    cold_dram_write_bytes += other.cold_dram_write_bytes;
    return *this;
  }

  double l1_hit_rate() const { return load_sectors > 0 ? 1 - l2_read_sectors / load_sectors : 0; }
  double l2_hit_rate() const {
    const double asked = 32 * l2_read_sectors;
    return asked > dram_read_bytes ? 1 - dram_read_bytes / asked : 0;
  }
};

}  // namespace warpscope
