#pragma once

#include <cstring>

#include "sim/ops/float_modes.h"
#include "sim/ops/lanewise.h"

/// fma.rn.f32 where the processor has no such instruction, as in WebAssembly. A sum in double
/// precision rounds to the same float, unless it was itself rounded to a tie or is subnormal.
namespace warpscope::sim::through_doubles {

using Floats [[gnu::vector_size(16)]] = float;
using Words [[gnu::vector_size(16)]] = uint32_t;
using Doubles [[gnu::vector_size(16)]] = double;
using FourDoubles [[gnu::vector_size(32)]] = double;

struct TwoSums {
  Words rounded;  ///< The two floats, in the first two lanes.
  Words exact;    ///< The bits of the two doubles.
  Words is_inexact;
};

/// The shuffles and conversions are written as WebAssembly's instructions have them.
template <int first>
TwoSums two_sums(Floats a, Floats b, Floats c) {
  const auto widened = [](Floats four) {
    return __builtin_convertvector(__builtin_shufflevector(four, four, first, first + 1), Doubles);
  };
  const Doubles product = widened(a) * widened(b);
  const Doubles term = widened(c);
  const Doubles sum = product + term;
  const FourDoubles padded = __builtin_shufflevector(sum, Doubles{}, 0, 1, 2, 3);
  return {reinterpret_cast<Words>(__builtin_convertvector(padded, Floats)),
          reinterpret_cast<Words>(sum),
          reinterpret_cast<Words>((sum - product != term) | (sum - term != product))};
}

inline void multiply_add(Context& context, const Op& op, LaneMask lanes) {
  const std::array rows{context.rows(op.source[0]), context.rows(op.source[1]),
                        context.rows(op.source[2])};
  Row result;
  Words is_doubtful{};
  for (int lane = 0; lane < warp_size; lane += 4) {
    const auto in = [&](size_t source) {
      Floats four;
      std::memcpy(&four, &rows[source]->word[lane], sizeof four);
      return four;
    };
    const TwoSums low = two_sums<0>(in(0), in(1), in(2));
    const TwoSums high = two_sums<2>(in(0), in(1), in(2));
    const Words rounded = __builtin_shufflevector(low.rounded, high.rounded, 0, 1, 4, 5);
    const Words dropped = __builtin_shufflevector(low.exact, high.exact, 0, 2, 4, 6) << 3;
    const Words size = rounded & 0x7fffffff;
    is_doubtful |= __builtin_shufflevector(low.is_inexact, high.is_inexact, 0, 2, 4, 6) &
                   reinterpret_cast<Words>((dropped == 0x80000000) |
                                           (size - 0x00800001 > 0x7f800000 - 0x00800001));
    std::memcpy(&result.word[lane], &rounded, sizeof rounded);
  }
  if ((is_doubtful[0] | is_doubtful[1] | is_doubtful[2] | is_doubtful[3]) != 0) {
    for (const int lane : EachLane(lanes)) {
      const auto at = [&](size_t source) { return std::bit_cast<float>(rows[source]->word[lane]); };
      result.word[lane] = std::bit_cast<uint32_t>(canonical(std::fma(at(0), at(1), at(2))));
    }
  }
  commit(*context.rows_to_write(op.destination[0]), result, lanes);
}

}  // namespace warpscope::sim::through_doubles
