#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "ptx/module.h"

/// The DWARF 2 container, as PTX spells it out in `.section` directives.
namespace warpscope::ptx::dwarf {

/// A position in a section. Reading past the end gives zeros, so damaged data cannot overrun.
class Cursor {
 public:
  Cursor(const Section& section, size_t at) : section_(&section), at_(at) {}

  size_t at() const { return at_; }
  bool at_end() const { return at_ >= section_->bytes.size(); }
  void skip(size_t bytes) { at_ += std::min(bytes, section_->bytes.size()); }
  /// The symbol that the next bytes stand for, or "".
  std::string symbol() const;
  uint64_t fixed(int bytes);
  uint64_t leb128(bool is_signed = false);
  std::string text();

 private:
  const Section* section_;
  size_t at_;
};

/// The value of one attribute.
struct Value {
  uint64_t number = 0;  ///< For a block, its length.
  std::string text;     ///< A string, or the symbol that the value stands for.
  size_t block = 0;     ///< Where a block starts in .debug_info; 0 for other values.
};

/// A debugging information entry, which describes one type, variable, function or scope.
struct Entry {
  uint64_t tag = 0;
  size_t parent = 0;
  std::vector<size_t> children;
  std::map<uint64_t, Value> attributes;
};

/// The entries of the first unit, by their offset.
std::map<size_t, Entry> read_entries(const Section& info, const Section& abbreviations);

}  // namespace warpscope::ptx::dwarf
