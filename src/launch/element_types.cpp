#include "launch/element_types.h"

#include <algorithm>

#include "base/text.h"

#include <fmt/format.h>

namespace warpscope {

std::optional<ElementType> element_type_of(const ptx::SourceType& type) {
  using Kind = ptx::SourceType::Kind;
  const bool is_structure = type.kind == Kind::other;
  const Kind kind = is_structure ? type.members.kind : type.kind;
  if (kind == Kind::other) return std::nullopt;
  const char letter = kind == Kind::real ? 'f' : kind == Kind::signed_integer ? 'i' : 'u';
  return find_element_type(letter, is_structure ? type.members.bytes : type.bytes);
}

std::optional<ElementType> element_type_called(std::string_view cpp_type) {
  using enum ElementType;
  constexpr auto types = std::to_array<std::pair<std::string_view, ElementType>>(
      {{"float,float2,float3,float4", f32},
       {"double,double2", f64},
       {"half,__half", f16},
       {"char,signed char,int8_t", i8},
       {"short,int16_t", i16},
       {"int,int32_t,int2,int4", i32},
       {"long,long long,int64_t", i64},
       {"bool,unsigned char,uint8_t,uchar3,uchar4", u8},
       {"unsigned short,uint16_t", u16},
       {"unsigned,unsigned int,uint,uint32_t", u32},
       {"size_t,unsigned long,unsigned long long,uint64_t", u64}});
  for (const auto& [names, type] : types) {
    if (std::ranges::count(split(names, ','), cpp_type) > 0) return type;
  }
  return std::nullopt;
}

std::string subscript_of(uint64_t index, const std::vector<std::string>& members) {
  if (members.empty()) return fmt::format("[{}]", index);
  return fmt::format("[{}]{}", index / members.size(), members[index % members.size()]);
}

}  // namespace warpscope
