#pragma once

#include <stop_token>

#include "base/message.h"
#include "launch/launch.h"

namespace warpscope {

/// A result compared with the CPU's.
struct Verification {
  bool passed = true;
  Message complaint;     ///< about the first wrong element
  uint64_t checked = 0;  ///< elements
  double largest_error = 0;
  double largest_share = 0;  ///< of an element's tolerance

  /// These rows and columns were compared in full. For a whole comparison, all rows and no columns.
  std::vector<uint64_t> rows;
  std::vector<uint64_t> columns;
  uint64_t width = 0;
  std::vector<float> row_errors;
  std::vector<float> column_errors;

  bool is_sample() const { return !columns.empty(); }
  /// The result less the CPU's; NaN where the element was not compared.
  float error_at(Cell cell) const;
};

/// For results that come one after another, as in a sweep.
constexpr uint64_t quick_effort = 60'000'000;

struct VerifyOptions {
  /// A product that takes more multiplications than this is sampled.
  uint64_t effort = 600'000'000;
  /// For a run of only some blocks.
  bool skip_unset = false;
};

Verification verify(const Launch& launch, const Arrays& arrays, const VerifyOptions& options,
                    const std::stop_token& stop);

}  // namespace warpscope
