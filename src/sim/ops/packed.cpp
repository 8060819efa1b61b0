// SIMD within a word: the instructions behind __vabsdiff4, __vsadu4 and their kin.

#include "sim/ops/packed.h"

#include <algorithm>

#include "sim/ops/lanewise.h"

namespace warpscope::sim {
namespace {

enum Operation : uint32_t { add, subtract, average, difference, minimum, maximum };
enum Flag : uint32_t { signed_result = 1, signed_a = 2, signed_b = 4, saturates = 8, sums = 16 };

template <Operation operation>
int64_t apply(int64_t a, int64_t b) {
  const int64_t mean = a + b >= 0 ? (a + b + 1) >> 1 : (a + b) >> 1;
  return std::array{a + b, a - b, mean, std::abs(a - b), std::min(a, b), std::max(a, b)}[operation];
}

template <Operation operation>
void on_parts(Decoder& d, uint64_t part_bytes) {
  const uint64_t all_flags = (is_signed(d.type(0)) ? signed_result : 0U) |
                             (is_signed(d.type(1)) ? signed_a : 0U) |
                             (is_signed(d.type(2)) ? signed_b : 0U) |
                             (d.has("sat") ? saturates : 0U) | (d.has("add") ? sums : 0U);
  per_lane(d,
           [](uint32_t a, uint32_t b, uint32_t c, uint32_t bytes, uint32_t flags) {
             const uint32_t bits = 8 * bytes;
             const int64_t least = (flags & signed_result) != 0 ? -(1 << (bits - 1)) : 0;
             uint32_t result = (flags & sums) != 0 ? c : 0;
             for (uint32_t shift = 0; shift < 32; shift += bits) {
               int64_t value = apply<operation>(extend(a >> shift, bytes, (flags & signed_a) != 0),
                                                extend(b >> shift, bytes, (flags & signed_b) != 0));
               if ((flags & saturates) != 0)
                 value = std::clamp(value, least, least + (1 << bits) - 1);
               result += (flags & sums) != 0 ? value : extend(value, bytes, false) << shift;
             }
             return result;
           },
           {part_bytes, all_flags});
}

/// From Hopper on, add, min and max take pairs themselves.
template <Operation operation>
void on_pairs(Decoder& d) {
  per_lane(
      d,
      [](uint32_t a, uint32_t b, uint32_t sign, uint32_t not_negative) {
        uint32_t result = 0;
        for (const int shift : {0, 16}) {
          const int64_t value =
              apply<operation>(extend(a >> shift, 2, sign != 0), extend(b >> shift, 2, sign != 0));
          if (not_negative == 0 || value > 0) result |= extend(value, 2, false) << shift;
        }
        return result;
      },
      {static_cast<uint64_t>(d.one_of({"u16x2", "s16x2"}).value_or(0)), d.has("relu") ? 1U : 0U});
}

}  // namespace

void decode_vadd2(Decoder& d) { on_parts<add>(d, 2); }
void decode_vadd4(Decoder& d) { on_parts<add>(d, 1); }
void decode_vsub2(Decoder& d) { on_parts<subtract>(d, 2); }
void decode_vsub4(Decoder& d) { on_parts<subtract>(d, 1); }
void decode_vavrg2(Decoder& d) { on_parts<average>(d, 2); }
void decode_vavrg4(Decoder& d) { on_parts<average>(d, 1); }
void decode_vabsdiff2(Decoder& d) { on_parts<difference>(d, 2); }
void decode_vabsdiff4(Decoder& d) { on_parts<difference>(d, 1); }
void decode_vmin2(Decoder& d) { on_parts<minimum>(d, 2); }
void decode_vmin4(Decoder& d) { on_parts<minimum>(d, 1); }
void decode_vmax2(Decoder& d) { on_parts<maximum>(d, 2); }
void decode_vmax4(Decoder& d) { on_parts<maximum>(d, 1); }

bool decode_16x2(Decoder& d) {
  if (!d.has("u16x2") && !d.has("s16x2")) return false;
  const Opcode opcode = d.opcode();
  opcode == Opcode::add   ? on_pairs<add>(d)
  : opcode == Opcode::min ? on_pairs<minimum>(d)
                          : on_pairs<maximum>(d);
  return true;
}

}  // namespace warpscope::sim
