#include "ptx/debug_info.h"

#include <algorithm>
#include <set>

#include "ptx/dwarf.h"

namespace warpscope::ptx {
namespace {

using dwarf::Cursor;
using dwarf::Entry;
using dwarf::Value;

// clang-format off
enum Tag : uint64_t {
  array_type = 0x01, enumeration_type = 0x04, formal_parameter = 0x05, pointer_type = 0x0f,
  reference_type = 0x10, typedef_type = 0x16, base_type = 0x24, const_type = 0x26,
  member_tag = 0x0d, inheritance = 0x1c, subprogram = 0x2e, variable_tag = 0x34,
};
enum Attribute : uint64_t {
  at_location = 0x02, at_name = 0x03, at_byte_size = 0x0b, at_low_pc = 0x11, at_high_pc = 0x12,
  at_const_value = 0x1c, at_upper_bound = 0x2f, at_abstract_origin = 0x31, at_count = 0x37,
  at_member_location = 0x38, at_decl_line = 0x3b, at_encoding = 0x3e,
  at_specification = 0x47, at_type = 0x49,
};
enum Operation : uint64_t { op_address = 0x03, op_plus = 0x23, op_register = 0x90 };
// clang-format on

constexpr int deepest_chain = 32;

SourceType::Kind kind_of_encoding(uint64_t encoding) {
  using Kind = SourceType::Kind;
  if (encoding == 2) return Kind::boolean;
  if (encoding == 4) return Kind::real;
  return encoding == 5 || encoding == 6 ? Kind::signed_integer : Kind::unsigned_integer;
}

/// DWARF's register number is the register's name, packed into an integer.
std::string register_name(uint64_t number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number & 0xff));
  return name;
}

/// Fills `names` from `first` on with those of the numbers in one member of a structure. The member
/// is an array if it has `extents`, and each of its elements has the numbers `inner`.
void name_numbers(const std::string& member, const std::vector<uint64_t>& extents,
                  const std::vector<std::string>& inner, uint64_t first,
                  std::vector<std::string>& names) {
  for (uint64_t at = first; !inner.empty() && at < names.size(); ++at) {
    std::string suffix = inner[(at - first) % inner.size()];
    uint64_t element = (at - first) / inner.size();
    for (size_t axis = extents.size(); axis-- > 0;) {
      if (extents[axis] == 0) return;
      suffix.insert(0, "[" + std::to_string(element % extents[axis]) + "]");
      element /= extents[axis];
    }
    if (element > 0) return;
    names[at] = member + suffix;
  }
}

class Reader {
 public:
  explicit Reader(const Module& module)
      : module_(module),
        entries_(dwarf::read_entries(section(".debug_info"), section(".debug_abbrev"))) {
    for (const Function& function : module.functions) {
      for (const Label& label : function.labels) {
        if (label.position) labels_[label.name] = {&function, *label.position};
      }
    }
  }

  DebugInfo read() const {
    DebugInfo info;
    for (const auto& [offset, entry] : entries_) {
      const Value* const name = attribute(entry, at_name);
      if (name != nullptr && number(entry, at_byte_size) > 0 && entry.tag != member_tag)
        info.type_sizes.emplace(name->text, number(entry, at_byte_size));
      if ((entry.tag != variable_tag && entry.tag != formal_parameter) || name == nullptr) continue;
      SourceVariable variable{.name = name->text,
                              .type = type_of(entry),
                              .line = static_cast<int>(number(entry, at_decl_line)),
                              .is_parameter = entry.tag != variable_tag};
      const Function* const function = find_scope(entry, variable.scope);
      locate(entry, function, variable);
      if (variable.is_parameter && variable.type.holds_pointer && function != nullptr &&
          function->is_kernel)
        variable.pointer_members = pointer_members(entry);
      if (!variable.symbol.empty()) info.symbol_types[variable.symbol] = variable.type;
      if (function != nullptr) info.variables[function->name].push_back(std::move(variable));
    }
    return info;
  }

 private:
  struct Place {
    const Function* function = nullptr;
    uint32_t position = 0;
  };

  const Section& section(const std::string& name) const {
    const auto found = module_.sections.find(name);
    return found == module_.sections.end() ? missing_ : found->second;
  }

  const Entry* entry_at(uint64_t offset) const {
    const auto found = entries_.find(offset);
    return found == entries_.end() ? nullptr : &found->second;
  }

  /// Finds an attribute of an entry, or of the declaration that the entry refers to.
  const Value* attribute(const Entry& entry, uint64_t key, int depth = 0) const {
    if (const auto own = entry.attributes.find(key); own != entry.attributes.end()) {
      return &own->second;
    }
    for (const uint64_t link : {at_abstract_origin, at_specification}) {
      const auto found = entry.attributes.find(link);
      if (found == entry.attributes.end() || depth > 2) continue;
      if (const Entry* other = entry_at(found->second.number))
        return attribute(*other, key, depth + 1);
    }
    return nullptr;
  }

  uint64_t number(const Entry& entry, uint64_t key) const {
    const Value* const value = attribute(entry, key);
    return value == nullptr ? 0 : value->number;
  }

  Place place_of(const std::string& label) const {
    const auto found = labels_.find(label);
    return found == labels_.end() ? Place{} : found->second;
  }

  bool holds_pointer(const Entry& type) const {
    const auto [known, is_new] = pointer_holders_.try_emplace(&type, false);
    if (!is_new) return known->second;
    std::set<const Entry*> seen;
    for (std::vector pending{&type}; !pending.empty() && !known->second;) {
      const Entry* const entry = pending.back();
      pending.pop_back();
      if (entry == nullptr || !seen.insert(entry).second) continue;
      known->second = entry->tag == pointer_type || entry->tag == reference_type;
      if (attribute(*entry, at_type) != nullptr)
        pending.push_back(entry_at(number(*entry, at_type)));
      for (const size_t child : entry->children) {
        const Entry& part = entries_.at(child);
        if (part.tag == member_tag || part.tag == inheritance) pending.push_back(&part);
      }
    }
    return known->second;
  }

  /// `nesting` counts the structures around `structure`.
  SourceType::Members members_of(const Entry& structure, int nesting) const {
    constexpr uint64_t most_names = 64;
    const auto [known, is_new] = members_.try_emplace(&structure);
    if (!is_new || nesting > deepest_chain) return known->second;
    SourceType::Members all;
    for (const size_t child : structure.children) {
      const Entry& part = entries_.at(child);
      // A static member has no place in the structure.
      if ((part.tag != member_tag && part.tag != inheritance) ||
          attribute(part, at_member_location) == nullptr)
        continue;
      const SourceType type = type_of(part, nesting + 1);
      const SourceType::Members own = type.kind == SourceType::Kind::other
                                          ? type.members
                                          : SourceType::Members{type.kind, type.bytes, {""}};
      if (own.bytes <= 0 || number(structure, at_byte_size) % own.bytes != 0) return {};
      if (all.bytes == 0) {
        const uint64_t count = number(structure, at_byte_size) / own.bytes;
        all = {own.kind, own.bytes, {}};
        if (count <= most_names) all.names.assign(count, ".(padding)");
      }
      if (own.kind != all.kind || own.bytes != all.bytes) return {};
      const Value* const name = part.tag == member_tag ? attribute(part, at_name) : nullptr;
      name_numbers(name != nullptr && !name->text.empty() ? "." + name->text : "", type.extents,
                   own.names, offset_of(part) / own.bytes, all.names);
    }
    return known->second = all;
  }

  SourceType type_of(const Entry& owner, int nesting = 0) const {
    SourceType type;
    const Entry* entry = entry_at(number(owner, at_type));
    for (int depth = 0; entry != nullptr && depth < deepest_chain; ++depth) {
      const Value* const name = attribute(*entry, at_name);
      if (entry->tag == typedef_type && name != nullptr && name->text == "cudaTextureObject_t") {
        type.kind = SourceType::Kind::texture;
        type.bytes = 8;
        break;
      }
      if (entry->tag == pointer_type || entry->tag == reference_type) {
        type.holds_pointer = type.is_pointer || !type.extents.empty();
        if (type.holds_pointer) break;
        type = {.is_pointer = true};
      } else if (entry->tag == const_type) {
        type.is_const = true;
      } else if (entry->tag == array_type) {
        for (const size_t child : entry->children) {
          const Entry& range = entries_.at(child);
          const Value* const last = attribute(range, at_upper_bound);
          type.extents.push_back(last != nullptr ? last->number + 1 : number(range, at_count));
        }
      } else if (attribute(*entry, at_byte_size) != nullptr) {
        type.bytes = static_cast<int>(number(*entry, at_byte_size));
        if (entry->tag == base_type) type.kind = kind_of_encoding(number(*entry, at_encoding));
        if (name != nullptr && name->text == "__half") type.kind = SourceType::Kind::real;
        type.holds_pointer = holds_pointer(*entry);
        if (entry->tag == enumeration_type) type.kind = SourceType::Kind::signed_integer;
        if (type.kind == SourceType::Kind::other && !type.holds_pointer)
          type.members = members_of(*entry, nesting);
        break;
      }
      entry = entry_at(number(*entry, at_type));
    }
    return type;
  }

  /// Follows the type of `owner` to the first type that has members.
  const Entry* structure_of(const Entry& owner) const {
    const Entry* entry = entry_at(number(owner, at_type));
    for (int depth = 0; entry != nullptr && entry->children.empty() && depth < deepest_chain;
         ++depth)
      entry = entry_at(number(*entry, at_type));
    return entry;
  }

  uint64_t offset_of(const Entry& member) const {
    const Value* const place = attribute(member, at_member_location);
    if (place == nullptr || place->block == 0) return number(member, at_member_location);
    Cursor expression(section(".debug_info"), place->block);
    return expression.fixed(1) == op_plus ? expression.leb128() : 0;
  }

  std::vector<PointerMember> pointer_members(const Entry& owner) const {
    constexpr size_t most_structures = 64;
    std::vector<PointerMember> found;
    std::vector<std::pair<const Entry*, PointerMember>> structures{{structure_of(owner), {}}};
    for (size_t next = 0; next < std::min(structures.size(), most_structures); ++next) {
      const auto [structure, outer] = structures[next];
      if (structure == nullptr) continue;
      for (const size_t child : structure->children) {
        const Entry& part = entries_.at(child);
        const Value* const name = attribute(part, at_name);
        if (part.tag != member_tag || name == nullptr) continue;
        PointerMember member{(outer.name.empty() ? "" : outer.name + ".") + name->text,
                             outer.offset + offset_of(part), type_of(part)};
        if (member.type.is_pointer) {
          found.push_back(std::move(member));
        } else if (member.type.holds_pointer) {
          structures.emplace_back(structure_of(part), std::move(member));
        }
      }
    }
    return found;
  }

  /// Sets `scope` to the innermost block around `entry` that has code, and returns its function.
  const Function* find_scope(const Entry& entry, CodeRange& scope) const {
    for (const Entry* outer = entry_at(entry.parent); outer != nullptr;
         outer = entry_at(outer->parent)) {
      const Value* const low = attribute(*outer, at_low_pc);
      const Value* const high = attribute(*outer, at_high_pc);
      if (low != nullptr && high != nullptr && place_of(low->text).function != nullptr) {
        scope = {place_of(low->text).position, place_of(high->text).position};
        return place_of(low->text).function;
      }
      if (outer->tag == subprogram) break;
    }
    return nullptr;
  }

  static void read_expression(Cursor cursor, uint64_t length, const Function* function,
                              CodeRange range, SourceVariable& variable) {
    const size_t end = cursor.at() + length;
    const uint64_t operation = length > 0 ? cursor.fixed(1) : 0;
    if (operation == op_address) {
      variable.symbol = cursor.symbol();
      cursor.skip(8);
      if (cursor.at() < end && cursor.fixed(1) == op_plus) variable.offset = cursor.leb128();
    } else if (operation == op_register && function != nullptr) {
      const auto reg =
          std::ranges::find(function->registers, register_name(cursor.leb128()), &Register::name);
      if (reg == function->registers.end()) return;
      variable.registers.push_back(
          {range, static_cast<uint32_t>(reg - function->registers.begin())});
    }
  }

  void locate(const Entry& entry, const Function* function, SourceVariable& variable) const {
    if (const Value* const constant = attribute(entry, at_const_value)) {
      variable.constant = constant->block == 0 ? constant->number
                                               : Cursor(section(".debug_info"), constant->block)
                                                     .fixed(std::min<int>(constant->number, 8));
    }
    const Value* const location = attribute(entry, at_location);
    if (location == nullptr) return;
    if (location->block != 0) {
      return read_expression(Cursor(section(".debug_info"), location->block), location->number,
                             function, {}, variable);
    }
    for (Cursor list(section(".debug_loc"), location->number); !list.symbol().empty();) {
      CodeRange range;
      for (uint32_t* const bound : {&range.begin, &range.end}) {
        *bound = place_of(list.symbol()).position;
        list.skip(8);
      }
      const uint64_t length = list.fixed(2);
      read_expression(list, length, function, range, variable);
      list.skip(length);
    }
  }

  const Module& module_;
  Section missing_;
  std::map<size_t, Entry> entries_;
  std::map<std::string, Place> labels_;
  mutable std::map<const Entry*, bool> pointer_holders_;
  mutable std::map<const Entry*, SourceType::Members> members_;
};

}  // namespace

DebugInfo read_debug_info(const Module& module) {
  // The reader goes through the whole module, so it is skipped where there is nothing to read.
  return module.sections.contains(".debug_info") ? Reader(module).read() : DebugInfo();
}

}  // namespace warpscope::ptx
