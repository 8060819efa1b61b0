#pragma once

#include "model/time/sampling.h"

namespace warpscope::model {

/// The working set of a grid as a function of n: the number of distinct bytes that its first n
/// blocks touch. The function is stored at a few values of n, and is linear between them.
class WorkingSet {
 public:
  /// Returns the values of n at which the function is stored. They double along x, then y, then z.
  static std::vector<double> block_counts(Dim3 grid);

  explicit WorkingSet(Dim3 grid) : blocks_(block_counts(grid)), bytes_(blocks_.size()) {}

  double at(double blocks) const;
  /// Returns the bytes that one more block adds.
  double slope(double blocks) const;
  double whole() const { return bytes_.back(); }
  /// Returns the largest number of blocks that together touch at most `bytes`.
  double blocks_within(double bytes) const;

  const std::vector<double>& blocks() const { return blocks_; }
  std::vector<double>& bytes() { return bytes_; }

 private:
  size_t segment(double blocks) const;

  std::vector<double> blocks_;
  std::vector<double> bytes_;
};

/// How a grid reads, or writes, one allocation.
struct AllocationUse {
  WorkingSet working_set;
  double scattered_share = 0;  ///< The fraction of the bytes whose addresses follow no pattern.
};

/// Computes the working set of the loads from the allocation in `region`, or of the stores to it if
/// `of_loads` is false. An atomic counts as both. Memory is counted in pieces of `granule` bytes.
///
/// If each block's addresses are its neighbour's plus a constant stride, the union of the blocks'
/// addresses is computed exactly. Other addresses are treated as if they were drawn at random.
AllocationUse use_of(const SampledLaunch& sampled, const Samples& samples, uint32_t region,
                     bool of_loads, uint64_t granule);

}  // namespace warpscope::model
