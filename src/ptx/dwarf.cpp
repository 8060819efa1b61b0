#include "ptx/dwarf.h"

#include <optional>

namespace warpscope::ptx::dwarf {
namespace {

struct Abbreviation {
  uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<uint64_t, uint64_t>> attributes_and_forms;
};

std::map<uint64_t, Abbreviation> read_abbreviations(const Section& section) {
  std::map<uint64_t, Abbreviation> table;
  Cursor cursor(section, 0);
  while (const uint64_t code = cursor.leb128()) {
    Abbreviation& abbreviation = table[code];
    abbreviation.tag = cursor.leb128();
    abbreviation.has_children = cursor.fixed(1) != 0;
    for (;;) {
      const uint64_t attribute = cursor.leb128();
      const uint64_t form = cursor.leb128();
      if (attribute == 0) break;
      abbreviation.attributes_and_forms.emplace_back(attribute, form);
    }
  }
  return table;
}

// clang-format off
enum Form : uint64_t {
  address = 1, block2 = 3, block4, data2, data4, data8, string, block, block1, data1, flag,
  sdata, strp, udata, ref_addr, ref1, ref2, ref4, ref8, ref_udata,
};
// clang-format on

std::optional<Value> read_value(Cursor& cursor, uint64_t form) {
  Value value{.text = cursor.symbol()};
  if (form == string) return Value{.text = cursor.text()};
  if (form == data1 || form == flag || form == ref1 || form == block1) {
    value.number = cursor.fixed(1);
  } else if (form == data2 || form == ref2 || form == block2) {
    value.number = cursor.fixed(2);
  } else if (form == data4 || form == ref4 || form == block4 || form == strp) {
    value.number = cursor.fixed(4);
  } else if (form == data8 || form == ref8 || form == address || form == ref_addr) {
    value.number = cursor.fixed(8);
  } else if (form == sdata || form == udata || form == ref_udata || form == block) {
    value.number = cursor.leb128(form == sdata);
  } else {
    return std::nullopt;
  }
  if (form == block || form == block1 || form == block2 || form == block4) {
    value.block = cursor.at();
    cursor.skip(value.number);
  }
  return value;
}

}  // namespace

std::string Cursor::symbol() const {
  const auto found = section_->symbols.find(at_);
  return found == section_->symbols.end() ? "" : found->second;
}

uint64_t Cursor::fixed(int bytes) {
  uint64_t value = 0;
  for (int byte = 0; byte < bytes && !at_end(); ++byte) {
    value |= uint64_t{section_->bytes[at_++]} << (8 * byte);
  }
  return value;
}

uint64_t Cursor::leb128(bool is_signed) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const uint64_t byte = fixed(1);
    if (shift < 64) value |= (byte & 0x7f) << shift;
    if (byte >= 0x80) continue;
    if (is_signed && byte >= 0x40 && shift + 7 < 64) value |= ~uint64_t{0} << (shift + 7);
    return value;
  }
}

std::string Cursor::text() {
  std::string text;
  while (const uint64_t letter = fixed(1)) text += static_cast<char>(letter);
  return text;
}

std::map<size_t, Entry> read_entries(const Section& info, const Section& abbreviations) {
  constexpr size_t unit_header_bytes = 11;
  const auto table = read_abbreviations(abbreviations);
  std::map<size_t, Entry> entries;
  std::vector<size_t> parents;
  for (Cursor cursor(info, unit_header_bytes); !cursor.at_end();) {
    const size_t offset = cursor.at();
    const auto abbreviation = table.find(cursor.leb128());
    if (abbreviation == table.end()) {  // Code 0 ends a list of children.
      if (parents.size() <= 1) break;
      parents.pop_back();
      continue;
    }
    Entry& entry = entries[offset];
    entry.tag = abbreviation->second.tag;
    if (!parents.empty()) {
      entry.parent = parents.back();
      entries[entry.parent].children.push_back(offset);
    }
    for (const auto& [attribute, form] : abbreviation->second.attributes_and_forms) {
      const auto value = read_value(cursor, form);
      if (!value) return entries;
      entry.attributes[attribute] = *value;
    }
    if (abbreviation->second.has_children) parents.push_back(offset);
  }
  return entries;
}

}  // namespace warpscope::ptx::dwarf
