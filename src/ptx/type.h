#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpscope::ptx {

// clang-format off
enum class Type : uint8_t {
  pred, b8, b16, b32, b64, u8, u16, u32, u64, s8, s16, s32, s64,
  f16, f16x2, bf16, bf16x2, tf32, f32, f64,
};
// clang-format on

/// `name` has no leading dot.
std::optional<Type> find_type(std::string_view name);
int bytes_of(Type type);

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_float(Type type) { return type >= Type::f16; }
constexpr bool is_half(Type type) { return type >= Type::f16 && type <= Type::bf16x2; }

/// PTX's state spaces, which are its kinds of memory. A generic address can point into any of them.
enum class Space : uint8_t { generic, global, shared, local, constant, param };

std::optional<Space> find_space(std::string_view name);

}  // namespace warpscope::ptx
