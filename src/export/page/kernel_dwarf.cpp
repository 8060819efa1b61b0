#include "export/page/kernel_dwarf.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "ptx/dwarf.h"

namespace warpscope::page {
namespace {

using ptx::dwarf::Entry;

constexpr uint64_t unit_tag = 0x11;
constexpr uint64_t namespace_tag = 0x39;
/// DW_AT_abstract_origin, DW_AT_specification and DW_AT_type.
constexpr std::array<uint64_t, 3> reference_attributes{0x31, 0x47, 0x49};

/// Entries refer to each other by their offsets, so a removed entry is overwritten with a filler of
/// the same length. A filler is an entry with this code, a meaningless tag and one string.
constexpr std::array<uint8_t, 2> filler_code{0xff, 0x7f};
constexpr std::array<uint8_t, 8> filler_abbreviation{0xff, 0x7f, 0x7f, 0, 0x7f, 0x08, 0, 0};

/// Blanks the declarations that the code does not need. A declaration is an entry at file or
/// namespace scope, together with all the entries under it.
class DeclarationFilter {
 public:
  DeclarationFilter(ptx::Section& info, const ptx::Section& abbreviations)
      : info_(info), entries_(ptx::dwarf::read_entries(info, abbreviations)) {}

  void keep_only(const PtxWords& words) {
    if (entries_.empty()) return info_.bytes.clear();
    for (const auto& [offset, symbol] : info_.symbols) {
      if (words.contains(symbol)) pending_.push_back(offset);
    }
    while (!pending_.empty()) {
      const size_t offset = pending_.back();
      pending_.pop_back();
      keep_declaration_at(offset);
    }
    blank_within(entries_.begin()->second, info_.bytes.size());
  }

 private:
  static bool is_scope(const Entry& entry) {
    return entry.tag == unit_tag || entry.tag == namespace_tag;
  }

  void keep_declaration_at(size_t offset) {
    const auto after = entries_.upper_bound(offset);
    if (after == entries_.begin()) return;
    for (size_t at = std::prev(after)->first; at != 0 && kept_.insert(at).second;) {
      const Entry& entry = entries_.at(at);
      if (!is_scope(entry)) std::ranges::copy(entry.children, std::back_inserter(pending_));
      for (const uint64_t attribute : reference_attributes) {
        if (const auto found = entry.attributes.find(attribute); found != entry.attributes.end())
          pending_.push_back(found->second.number);
      }
      at = entry.parent;
    }
  }

  /// The last byte before `end` is the zero that closes the list of the scope's children.
  void blank_within(const Entry& scope, size_t end) {
    for (size_t index = 0; index < scope.children.size(); ++index) {
      const size_t from = scope.children[index];
      const size_t to = index + 1 < scope.children.size() ? scope.children[index + 1] : end - 1;
      if (!kept_.contains(from)) {
        blank(from, to);
      } else if (is_scope(entries_.at(from))) {
        blank_within(entries_.at(from), to);
      }
    }
  }

  void blank(size_t from, size_t to) {
    if (to <= from + filler_code.size()) return;  // The range is too short to hold a name.
    const auto bytes = std::span(info_.bytes).subspan(from, to - from);
    std::ranges::fill(bytes, '_');
    std::ranges::copy(filler_code, bytes.begin());
    bytes.back() = 0;
  }

  ptx::Section& info_;
  std::map<size_t, Entry> entries_;
  std::set<size_t> kept_;
  std::vector<size_t> pending_;
};

std::string section_text(const std::string& name, const ptx::Section& section,
                         const PtxWords& words) {
  constexpr size_t bytes_in_a_line = 64;
  std::string text = fmt::format(".section {}\n{{", name);
  for (size_t at = 0; at < section.bytes.size(); ++at) {
    text += at % bytes_in_a_line == 0 ? "\n.b8 " : ",";
    if (const auto symbol = section.symbols.find(at);
        symbol != section.symbols.end() && words.contains(symbol->second))
      text += symbol->second + '+';
    text += std::to_string(section.bytes[at]);
  }
  return text + "\n}\n";
}

}  // namespace

std::string debug_sections_about(std::map<std::string, ptx::Section> sections,
                                 const PtxWords& words) {
  if (!sections.contains(".debug_info")) return {};
  ptx::Section& abbreviations = sections[".debug_abbrev"];
  DeclarationFilter(sections[".debug_info"], abbreviations).keep_only(words);
  // The code of a saved launch has been through here before, and a code may be defined only once.
  if (!std::ranges::equal(abbreviations.bytes | std::views::take(filler_abbreviation.size()),
                          filler_abbreviation)) {
    abbreviations.bytes.insert(abbreviations.bytes.begin(), filler_abbreviation.begin(),
                               filler_abbreviation.end());
  }
  std::string text;
  for (const char* const name : {".debug_info", ".debug_abbrev", ".debug_loc"})
    text += section_text(name, sections[name], words);
  return text;
}

}  // namespace warpscope::page
