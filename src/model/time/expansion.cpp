// The instruction counts in this file are those of ptxas 13.0 for compute capability 9.0, on the
// path that ordinary operands take.

#include "model/time/expansion.h"

#include <array>

namespace warpscope::model {
namespace {

using ptx::Type;
using Cost = sim::CostClass;

enum class Class : uint8_t { any, word, long_word, single, dual, half };

struct Row {
  Cost cost;
  Class operands;
  Expansion expansion;
  std::string_view modifier;  ///< If this is not empty, the instruction must have this modifier.
};

constexpr Expansion fp32_instruction{.issued = 1, .fp32 = 1, .plain_links = 1};
constexpr Expansion fp64_instruction{.issued = 1, .fp64 = 1, .fp64_links = 1};
constexpr Expansion fp16_instruction{.issued = 1, .fp32 = 1, .plain_links = 1.5};
constexpr Expansion integer_instruction{.issued = 1, .integer = 1, .plain_links = 1};
constexpr Expansion sfu_instruction{.issued = 1, .special = 1, .special_links = 1};
// An addition or a left shift can also run on the multiplier, so it counts only half for the
// integer pipeline.
constexpr Expansion int32_addition{.issued = 1, .integer = 0.5, .plain_links = 1};
constexpr Expansion int64_addition{.issued = 2, .integer = 1.5, .plain_links = 2};

// The first row that fits an instruction applies.
// clang-format off
constexpr auto rows = std::to_array<Row>({
  //                                         issued fp32 int mul special fp64, links
  {Cost::free, Class::any,                   {}},
  {Cost::issue_only, Class::any,             only_issued},

  {Cost::add, Class::single,                 fp32_instruction},
  {Cost::add, Class::dual,                   fp64_instruction},
  {Cost::add, Class::half,                   fp16_instruction},
  {Cost::add, Class::word,                   int32_addition},
  {Cost::add, Class::long_word,              int64_addition},
  {Cost::negate, Class::single,              {}},
  {Cost::negate, Class::dual,                {}},
  {Cost::negate, Class::half,                fp16_instruction},
  {Cost::negate, Class::word,                int32_addition},
  {Cost::negate, Class::long_word,           int64_addition},
  {Cost::absolute, Class::single,            {}},
  {Cost::absolute, Class::dual,              {}},
  {Cost::absolute, Class::half,              fp16_instruction},
  {Cost::absolute, Class::word,              integer_instruction},
  {Cost::absolute, Class::long_word,         {4,  0,  4,   0, 0, 0,  3}},

  {Cost::multiply, Class::single,            fp32_instruction},
  {Cost::multiply, Class::dual,              fp64_instruction},
  {Cost::multiply, Class::half,              fp16_instruction},
  {Cost::multiply, Class::word,              scaled_address, "wide"},
  {Cost::multiply, Class::word,              {1,  0,  0,   2, 0, 0,  2}, "hi"},
  {Cost::multiply, Class::word,              {1,  0,  0,   1, 0, 0,  1}},
  {Cost::multiply, Class::long_word,         {9,  0,  3,  10, 0, 0,  6}, "hi"},
  {Cost::multiply, Class::long_word,         {4,  0,  0.5, 4, 0, 0,  3}},
  {Cost::short_multiply, Class::word,        {1,  0,  0,   1, 0, 0,  1}},
  {Cost::divide, Class::single,              {2,  1,  0,   0, 1, 0,  1, 1}, "approx"},
  {Cost::divide, Class::single,              {7,  4,  2,   0, 1, 0,  4, 1}, "full"},
  {Cost::divide, Class::single,              {10, 5,  0,   0, 2, 0,  5, 1, 0, true}},
  {Cost::divide, Class::dual,                {18, 1,  3,   0, 1, 8,  6, 1, 8, true}},
  {Cost::divide, Class::word,                {20, 0, 10,   7, 3, 0, 19, 3}},
  {Cost::divide, Class::long_word,           {40, 0, 18,  14, 3, 0, 32, 3}},

  {Cost::root_or_power, Class::single,       {11, 4,  2,   0, 1, 0,  5, 1, 0, true}, "rn"},
  {Cost::root_or_power, Class::single,       sfu_instruction, "ftz"},
  {Cost::root_or_power, Class::single,       {4,  2,  1,   0, 1, 0,  4, 1}},
  {Cost::root_or_power, Class::dual,         sfu_instruction, "ftz"},
  {Cost::root_or_power, Class::dual,         {20, 0,  4,   0, 1, 8,  4, 1, 6, true}},
  {Cost::root_or_power, Class::half,         sfu_instruction},
  {Cost::sine, Class::single,                {2,  1,  0,   0, 1, 0,  1, 1}},
  {Cost::sfu, Class::any,                    sfu_instruction},

  {Cost::min_max, Class::single,             integer_instruction},
  {Cost::min_max, Class::dual,               {4,  0,  3,   0, 0, 1,  2, 0, 1}},
  {Cost::min_max, Class::half,               fp16_instruction},
  {Cost::min_max, Class::word,               integer_instruction},
  {Cost::min_max, Class::long_word,          {4,  0,  4,   0, 0, 0,  3}},
  {Cost::compare, Class::single,             integer_instruction},
  {Cost::compare, Class::dual,               fp64_instruction},
  {Cost::compare, Class::half,               fp16_instruction},
  {Cost::compare, Class::word,               integer_instruction},
  {Cost::compare, Class::long_word,          {2,  0,  2,   0, 0, 0,  1.5}},
  {Cost::logic, Class::single,               integer_instruction},
  {Cost::logic, Class::dual,                 {2,  0,  2,   0, 0, 0,  1}},
  {Cost::logic, Class::word,                 integer_instruction},
  {Cost::logic, Class::long_word,            {2,  0,  2,   0, 0, 0,  1.5}},
  {Cost::word_logic, Class::word,            integer_instruction},
  {Cost::bit_field, Class::any,              {2,  0,  2,   0, 0, 0,  2}},

  {Cost::vote, Class::any,                   {1,  0,  1,   0, 0, 0,  3}},
  {Cost::warp_reduce, Class::any,            {1,  0,  0,   0, 1, 0,  0, 2}},
});
// clang-format on

Class class_of(Type type) {
  if (is_half(type)) return Class::half;
  if (is_float(type)) return type == Type::f64 ? Class::dual : Class::single;
  return bytes_of(type) == 8 ? Class::long_word : Class::word;
}

Expansion conversion(Type to, Type from, const ptx::Instruction& instruction, int capability) {
  if (!is_float(to) && !is_float(from)) {
    // The low half of a 64-bit value is already a register, and a high half of zeros costs nothing.
    const bool is_free = bytes_of(to) >= 4 && bytes_of(from) >= 4 &&
                         (bytes_of(to) == 4 || bytes_of(from) == 8 || !is_signed(from));
    return is_free ? Expansion{} : integer_instruction;
  }
  const bool only_clamps = to == from && instruction.has("sat");
  if (only_clamps || (is_half(from) && to == Type::f32)) return fp32_instruction;
  if (to == Type::tf32) return {.issued = 3, .integer = 2.5, .plain_links = 3};
  const bool has_own_path =
      capability >= 86 && bytes_of(from) == 4 && bytes_of(to) <= 4 && is_float(to) && to != from;
  return has_own_path ? integer_instruction : sfu_instruction;
}

/// Returns the cost of FP16 arithmetic on the generations where it is slow. Returns nothing where
/// it is as fast as FP32.
std::optional<Expansion> slow_half_arithmetic(int capability) {
  // Before compute capability 5.3, the operands are converted to FP32, and the result is converted
  // back.
  if (capability < 53)
    return Expansion{.issued = 4, .fp32 = 1, .special = 3, .plain_links = 1, .special_links = 2};
  // Compute capability 6.1 delivers 2 FP16 results per cycle, against 128 in FP32.
  if (capability == 61) return Expansion{.issued = 1, .fp32 = 64, .plain_links = 2.5};
  return std::nullopt;
}

}  // namespace

std::optional<Expansion> expansion_of(const sim::Op& op, int capability) {
  const ptx::Instruction& instruction = *op.instruction;
  const Cost cost = traits_of(op.opcode).cost;
  const std::vector<Type> types = instruction.types();
  if (cost == Cost::convert && types.size() >= 2)
    return conversion(types[0], types[1], instruction, capability);
  const Class operands = types.empty() ? Class::word : class_of(types.back());
  for (const Row& row : rows) {
    if (row.cost == cost && (row.operands == Class::any || row.operands == operands) &&
        (row.modifier.empty() || instruction.has(row.modifier)))
      return row.operands == Class::half ? slow_half_arithmetic(capability).value_or(row.expansion)
                                         : row.expansion;
  }
  return std::nullopt;
}

}  // namespace warpscope::model
