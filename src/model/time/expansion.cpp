// The counts are those of ptxas 13.0 for 9.0, on the path that ordinary numbers take.

#include "model/time/expansion.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace warpscope::model {
namespace {

using ptx::Type;

enum class Class : uint8_t { any, word, long_word, single, dual, half };

struct Row {
  std::string_view opcodes;
  Class operands;
  Expansion expansion;
  std::string_view modifier;  ///< that it must have, if any
};

// An addition or a shift to the left can also take the multiplier, so it counts as half a turn.
// clang-format off
constexpr auto rows = std::to_array<Row>({
  //                                                  issued fp32 int mul special fp64, links
  {"cvta mov", Class::any,                            {}},
  {"neg abs", Class::single,                          {}},
  {"neg abs", Class::dual,                            {}},
  {"add sub mul mad fma", Class::single,              {1,  1,  0,   0, 0, 0,  1}},
  {"min max setp set selp slct copysign testp", Class::single, {1, 0, 1, 0, 0, 0, 1}},
  {"sin cos", Class::single,                          {2,  1,  0,   0, 1, 0,  1, 1}},
  {"tanh", Class::any,                                {1,  0,  0,   0, 1, 0,  0, 1}},
  {"div", Class::single,                              {2,  1,  0,   0, 1, 0,  1, 1}, "approx"},
  {"div", Class::single,                              {7,  4,  2,   0, 1, 0,  4, 1}, "full"},
  {"div", Class::single,                              {10, 5,  0,   0, 2, 0,  5, 1, 0, true}},
  {"rcp sqrt", Class::single,                         {11, 4,  2,   0, 1, 0,  5, 1, 0, true}, "rn"},
  {"ex2 lg2 rcp rsqrt sqrt", Class::single,           {1,  0,  0,   0, 1, 0,  0, 1}, "ftz"},
  {"ex2 lg2 rcp rsqrt sqrt", Class::single,           {4,  2,  1,   0, 1, 0,  4, 1}},

  {"add sub mul mad fma setp set", Class::dual,       {1,  0,  0,   0, 0, 1,  0, 0, 1}},
  {"min max", Class::dual,                            {4,  0,  3,   0, 0, 1,  2, 0, 1}},
  {"selp slct copysign testp", Class::dual,           {2,  0,  2,   0, 0, 0,  1}},
  {"rcp rsqrt", Class::dual,                          {1,  0,  0,   0, 1, 0,  0, 1}, "ftz"},
  {"div", Class::dual,                                {18, 1,  3,   0, 1, 8,  6, 1, 8, true}},
  {"sqrt rcp rsqrt", Class::dual,                     {20, 0,  4,   0, 1, 8,  4, 1, 6, true}},

  {"add sub mul fma neg abs min max setp set", Class::half, {1, 1, 0, 0, 0, 0, 1.5}},
  {"ex2", Class::half,                                {1,  0,  0,   0, 1, 0,  0, 1}},

  {"add sub neg shl addc subc", Class::word,          {1,  0,  0.5, 0, 0, 0,  1}},
  {"mul mad", Class::word,                            scaled_address, "wide"},
  {"mul mad madc", Class::word,                       {1,  0,  0,   2, 0, 0,  2}, "hi"},
  {"mul mad madc mul24 mad24 dp2a dp4a", Class::word, {1,  0,  0,   1, 0, 0,  1}},
  {"and or xor not cnot lop3 shr shf prmt abs min max sad setp set selp slct", Class::word,
                                                      {1,  0,  1,   0, 0, 0,  1}},
  {"bfe bfi", Class::any,                             {2,  0,  2,   0, 0, 0,  2}},
  {"bmsk szext", Class::any,                          {1,  0,  1,   0, 0, 0,  1}},
  {"popc clz bfind brev", Class::any,                 {1,  0,  0,   0, 1, 0,  0, 1}},
  {"div rem", Class::word,                            {20, 0, 10,   7, 3, 0, 19, 3}},

  {"add sub neg shl addc subc", Class::long_word,     {2,  0,  1.5, 0, 0, 0,  2}},
  {"mul mad madc", Class::long_word,                  {9,  0,  3,  10, 0, 0,  6}, "hi"},
  {"mul mad madc", Class::long_word,                  {4,  0,  0.5, 4, 0, 0,  3}},
  {"and or xor not cnot shr setp set selp slct", Class::long_word, {2, 0, 2, 0, 0, 0, 1.5}},
  {"abs min max", Class::long_word,                   {4,  0,  4,   0, 0, 0,  3}},
  {"div rem", Class::long_word,                       {40, 0, 18,  14, 3, 0, 32, 3}},

  {"vote activemask isspacep", Class::any,            {1,  0,  1,   0, 0, 0,  3}},
  {"match redux", Class::any,                         {1,  0,  0,   0, 1, 0,  0, 2}},
  {"ld ldu st atom red tex cp ldmatrix prefetch prefetchu shfl mma wmma", Class::any, only_issued},
  {"bra brx call ret exit trap bar barrier membar fence", Class::any, only_issued},
});
// clang-format on

Class class_of(Type type) {
  if (is_half(type)) return Class::half;
  if (is_float(type)) return type == Type::f64 ? Class::dual : Class::single;
  return bytes_of(type) == 8 ? Class::long_word : Class::word;
}

Expansion conversion(Type to, Type from, const ptx::Instruction& instruction, int capability) {
  constexpr Expansion on_integer_pipe{.issued = 1, .integer = 1, .plain_links = 1};
  if (!is_float(to) && !is_float(from)) {
    // The low half of a pair is a register already, and a high half of zeros costs nothing.
    const bool is_free = bytes_of(to) >= 4 && bytes_of(from) >= 4 &&
                         (bytes_of(to) == 4 || bytes_of(from) == 8 || !is_signed(from));
    return is_free ? Expansion{} : on_integer_pipe;
  }
  const bool only_clamps = to == from && instruction.has("sat");
  if (only_clamps || (is_half(from) && to == Type::f32))
    return {.issued = 1, .fp32 = 1, .plain_links = 1};
  if (to == Type::tf32) return {.issued = 3, .integer = 2.5, .plain_links = 3};
  const bool has_own_path =
      capability >= 86 && bytes_of(from) == 4 && bytes_of(to) <= 4 && is_float(to) && to != from;
  return has_own_path ? on_integer_pipe : Expansion{.issued = 1, .special = 1, .special_links = 1};
}

/// Arithmetic on FP16 values is slow on some generations. Nothing where it is as fast as FP32.
std::optional<Expansion> slow_half_arithmetic(int capability) {
  // Before 5.3, the operands are converted to FP32, and the result is converted back.
  if (capability < 53)
    return Expansion{.issued = 4, .fp32 = 1, .special = 3, .plain_links = 1, .special_links = 2};
  // 6.1 gives 2 results a cycle, against 128 in FP32.
  if (capability == 61) return Expansion{.issued = 1, .fp32 = 64, .plain_links = 2.5};
  return std::nullopt;
}

}  // namespace

std::optional<Expansion> expansion_of(const ptx::Instruction& instruction, int capability) {
  const std::vector<Type> types = instruction.types();
  if (instruction.opcode == "cvt" && types.size() >= 2)
    return conversion(types[0], types[1], instruction, capability);
  const Class operands = types.empty() ? Class::word : class_of(types.back());
  for (const Row& row : rows) {
    if ((row.operands == Class::any || row.operands == operands) &&
        (row.modifier.empty() || instruction.has(row.modifier)) &&
        std::ranges::count(split(row.opcodes, ' '), instruction.opcode) > 0)
      return row.operands == Class::half ? slow_half_arithmetic(capability).value_or(row.expansion)
                                         : row.expansion;
  }
  return std::nullopt;
}

}  // namespace warpscope::model
