#include "ptx/type.h"

#include <array>

namespace warpscope::ptx {
namespace {

struct TypeRow {
  std::string_view name;
  int bytes;
};

// The rows are in the order of the enumeration.
constexpr auto types = std::to_array<TypeRow>(
    {{"pred", 1},  {"b8", 1},   {"b16", 2},    {"b32", 4},  {"b64", 8}, {"u8", 1},  {"u16", 2},
     {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2},  {"s32", 4}, {"s64", 8}, {"f16", 2},
     {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4}, {"f32", 4}, {"f64", 8}});

}  // namespace

std::optional<Type> find_type(std::string_view name) {
  for (size_t i = 0; i < types.size(); ++i) {
    if (types[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

int bytes_of(Type type) { return types[static_cast<size_t>(type)].bytes; }

std::optional<Space> find_space(std::string_view name) {
  if (name == "global") return Space::global;
  if (name == "shared" || name == "shared::cta") return Space::shared;
  if (name == "local") return Space::local;
  if (name == "const") return Space::constant;
  if (name == "param" || name.starts_with("param::")) return Space::param;
  return std::nullopt;
}

}  // namespace warpscope::ptx
