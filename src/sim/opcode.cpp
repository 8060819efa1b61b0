#include "sim/opcode.h"

#include "sim/decoder.h"

namespace warpscope::sim {
namespace {

constexpr std::string_view without_underscore(std::string_view enumerator) {
  return enumerator.substr(0, enumerator.find('_'));
}

#define WARPSCOPE_TRAITS(opcode, cost, bit_flow, flops, ...) \
  {without_underscore(#opcode), CostClass::cost, BitFlow::bit_flow, flops, {__VA_ARGS__}},
constexpr auto opcode_traits =
    std::to_array<OpcodeTraits>({{"", CostClass::unknown, BitFlow::compute, 0, {decode_none}},
                                 WARPSCOPE_INSTRUCTIONS(WARPSCOPE_TRAITS)});
#undef WARPSCOPE_TRAITS

}  // namespace

std::span<const OpcodeTraits> instruction_table() { return opcode_traits; }

Opcode find_opcode(std::string_view name) {
  const auto row = std::ranges::find(opcode_traits, name, &OpcodeTraits::name);
  return row == opcode_traits.end() ? Opcode::unknown
                                    : static_cast<Opcode>(row - opcode_traits.begin());
}

}  // namespace warpscope::sim
