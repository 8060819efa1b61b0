#pragma once

#include "support/command_line.h"

namespace warpscope::test {

/// Runs whole programs, each test in a folder of its own.
class Exec : public CommandLine {
 protected:
  /// Copies a file of tests/data, and returns its text.
  std::string take(const std::string& name) {
    std::string text = read_text(data_file(name));
    folder.write(fs::path(name).filename(), text);
    return text;
  }

  /// The rest of the line after "// MARK ".
  static std::string marked(const std::string& text, const std::string& mark) {
    const size_t start = text.find("// " + mark + " ");
    return start == std::string::npos
               ? ""
               : std::string(
                     split(std::string_view(text).substr(start + mark.size() + 4), '\n').front());
  }

  /// A line with the mark "// <- NAME KIND": the finding of that case must name it.
  struct MarkedCase {
    std::string name;
    std::string kind;
    size_t line = 0;

    bool is_named_by(const Json& finding) const {
      return std::ranges::count(finding["lines"].get<std::vector<size_t>>(), line) == 1;
    }
  };

  static std::vector<MarkedCase> marked_cases(const std::string& text) {
    std::vector<MarkedCase> cases;
    size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      const std::string mark = marked(std::string(line), "<-");
      const auto words = split(mark, ' ');
      if (!mark.empty())
        cases.push_back({std::string(words.at(0)), std::string(words.at(1)), number});
    }
    return cases;
  }

  static std::vector<std::string> names_in(const Json& list, const char* key) {
    std::vector<std::string> names;
    for (const Json& entry : list) names.push_back(entry[key]);
    return names;
  }
};

}  // namespace warpscope::test
