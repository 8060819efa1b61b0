#include "export/page/kernel_ptx.h"

#include <algorithm>
#include <cctype>

#include "export/page/kernel_dwarf.h"
#include "ptx/parser.h"
#include "ptx/tokens.h"

namespace warpscope::page {
namespace {

/// A directive, variable, function or section at the top level of a module.
struct PtxItem {
  enum class Kind : uint8_t { directive, file, section, variable, function };

  Kind kind = Kind::directive;
  std::string_view text;
  std::string_view name;  ///< For a file, this is its number.
  PtxWords words;
  PtxWords not_called;  ///< The words outside its calls, which include functions' addresses.
  PtxWords files;       ///< The numbers of the files that its lines are in.
  PtxWords inlined;     ///< The labels in .debug_str of the names of its inlined functions.
};

bool is_ptx_name(std::string_view word) {
  return std::isalpha(static_cast<unsigned char>(word.front())) != 0 || word.front() == '_' ||
         word.front() == '$';
}

/// Reads a directive. It has no semicolon, and ends with its list of values.
PtxItem read_ptx_directive(ptx::Tokens& tokens) {
  const std::string_view first = tokens.take();
  PtxItem item;
  if (first == ".file") item = {.kind = PtxItem::Kind::file, .name = tokens.take()};
  std::string_view last = tokens.take();
  while (tokens.accept(",")) last = tokens.take();
  item.text = {first.begin(), last.end()};
  return item;
}

PtxItem read_ptx_item(ptx::Tokens& tokens) {
  const std::string_view first = tokens.peek();
  if (first == ".version" || first == ".target" || first == ".address_size" || first == ".file")
    return read_ptx_directive(tokens);
  PtxItem item{.kind = first == ".section"  ? PtxItem::Kind::section
                       : first == ".pragma" ? PtxItem::Kind::directive
                                            : PtxItem::Kind::variable};
  int depth = 0;
  bool is_in_call = false;
  for (std::string_view before;;) {
    const std::string_view word = tokens.take();
    if (word == ".entry" || word == ".func") item.kind = PtxItem::Kind::function;
    if (word == "{" || word == "(") ++depth;
    if (word == "}" || word == ")") --depth;
    is_in_call = word == "call" || word.starts_with("call.") || (is_in_call && word != ";");
    if (before == ".loc" || before == "inlined_at") item.files.insert(word);
    if (before == "function_name") item.inlined.insert(word);
    if (item.name.empty() && depth == 0 && is_ptx_name(word)) {
      item.name = word;
    } else if (item.kind != PtxItem::Kind::section &&
               (is_ptx_name(word) || word.starts_with(".call"))) {
      item.words.insert(word);
      if (!is_in_call) item.not_called.insert(word);
    }
    if (depth == 0 && (word == ";" || (word == "}" && item.kind != PtxItem::Kind::variable))) {
      item.text = {first.begin(), word.end()};
      return item;
    }
    before = word;
  }
}

/// A call through a pointer can lead to any function whose address the module takes, and it may
/// find that address in any table of virtual functions.
std::vector<std::string_view> targets_of_pointers(const std::vector<PtxItem>& items) {
  PtxWords functions;
  for (const PtxItem& item : items) {
    if (item.kind == PtxItem::Kind::function) functions.insert(item.name);
  }
  std::vector<std::string_view> targets;
  for (const PtxItem& item : items) {
    for (const std::string_view word : item.not_called) {
      if (functions.contains(word))
        targets.push_back(item.kind == PtxItem::Kind::variable ? item.name : word);
    }
  }
  return targets;
}

/// The symbols, and all the names and labels that they lead to.
PtxWords words_reached(const std::vector<PtxItem>& items, const std::set<std::string>& symbols) {
  std::multimap<std::string_view, const PtxItem*> by_name;
  for (const PtxItem& item : items) by_name.emplace(item.name, &item);
  PtxWords reached;
  for (std::vector<std::string_view> pending(symbols.begin(), symbols.end()); !pending.empty();) {
    const std::string_view word = pending.back();
    pending.pop_back();
    if (!reached.insert(word).second) continue;
    if (word == ".callprototype" || word == ".calltargets")
      std::ranges::copy(targets_of_pointers(items), std::back_inserter(pending));
    for (auto [item, end] = by_name.equal_range(word); item != end; ++item)
      std::ranges::copy(item->second->words, std::back_inserter(pending));
  }
  return reached;
}

}  // namespace

std::string ptx_needed_by(const std::string& ptx, const std::set<std::string>& symbols) {
  std::vector<PtxItem> items;
  for (ptx::Tokens tokens(ptx); !tokens.at_end();) items.push_back(read_ptx_item(tokens));
  const PtxWords reached = words_reached(items, symbols);
  PtxWords files;
  PtxWords inlined;
  for (const PtxItem& item : items) {
    if (!reached.contains(item.name)) continue;
    files.insert(item.files.begin(), item.files.end());
    inlined.insert(item.inlined.begin(), item.inlined.end());
  }
  std::string needed;
  std::string sections;
  for (const PtxItem& item : items) {
    if (item.kind == PtxItem::Kind::section) {
      sections.append(item.text) += '\n';
    } else if (item.kind == PtxItem::Kind::directive ||
               (item.kind == PtxItem::Kind::file ? files : reached).contains(item.name)) {
      needed.append(item.text) += '\n';
    }
  }
  if (!inlined.empty()) {
    // The assembler refuses a line whose function has no label, but the name may be empty.
    needed += ".section .debug_str\n{\n";
    for (const std::string_view label : inlined) needed.append(label) += ":\n.b8 0\n";
    needed += "}\n";
  }
  return needed + debug_sections_about(ptx::parse(sections, "").sections, reached);
}

}  // namespace warpscope::page
