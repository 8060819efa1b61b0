#include "launch/element_types.h"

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

std::string subscript_of(uint64_t index, const std::vector<std::string>& members) {
  if (members.empty()) return fmt::format("[{}]", index);
  return fmt::format("[{}]{}", index / members.size(), members[index % members.size()]);
}

}  // namespace warpscope
