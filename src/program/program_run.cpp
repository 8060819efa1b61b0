#include "program/program_run.h"

#include <algorithm>

#include "base/text.h"

namespace warpscope {
namespace {

std::string lead_for(const SourceLine& where, const fs::path& folder) {
  return where.line == 0 ? "warpscope"
                         : fmt::format("{}:{}", short_name(where.file, folder), where.line);
}

std::string quoted(const SourceLine& where, const Sources& sources) {
  const auto source = sources.find(where.file);
  if (source == sources.end()) return {};
  const auto lines = split(source->second.text(), '\n');
  if (where.line < 1 || where.line > std::ssize(lines)) return {};
  return fmt::format("{:>5} | {}\n", where.line, lines[where.line - 1]);
}

}  // namespace

size_t ProgramRun::mistakes() const {
  return std::ranges::count(findings, false, &ProgramFinding::is_warning);
}

std::string short_name(const fs::path& file, const fs::path& folder) {
  const std::string relative = file.lexically_relative(folder);
  return relative.empty() || relative.starts_with("..") ? file.string() : relative;
}

std::string finding_text(const ProgramFinding& found, const fs::path& folder,
                         const Sources& sources) {
  const SourceLine first = found.places.empty() ? SourceLine() : found.places.front();
  std::string text = fmt::format(
      "{}: {}: {}\n", lead_for(first, folder),
      found.is_warning ? "warning" : name_of(found.finding.kind).english(), found.finding.message);
  std::vector<SourceLine> places = found.places;
  std::ranges::sort(places);
  const bool has_several_files = !places.empty() && places.front().file != places.back().file;
  for (size_t i = 0; i < places.size(); ++i) {
    const std::string line = quoted(places[i], sources);
    if (has_several_files && !line.empty() && (i == 0 || places[i].file != places[i - 1].file))
      text += fmt::format("  in {}:\n", short_name(places[i].file, folder));
    text += line;
  }
  return text;
}

std::string ending_text(const EarlyExit& ending, const fs::path& folder, const Sources& sources) {
  return fmt::format("{}: {}\n{}", lead_for(ending.where, folder), ending.message,
                     quoted(ending.where, sources));
}

}  // namespace warpscope
