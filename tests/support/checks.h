#pragma once

#include <set>

#include "analysis/check/check.h"
#include "base/text.h"
#include "support/lab.h"

namespace warpscope::test {

/// A file of tests/data/bugs, whose README explains the marks.
struct Specimen {
  explicit Specimen(const fs::path& path) : file(path) {
    const std::string text = read_text(path);
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      if (line.starts_with("// launch ")) launch = fixed_launch = line.substr(10);
      if (line.starts_with("// fixed launch ")) fixed_launch = line.substr(16);
      if (line.starts_with("// expect ")) kind = line.substr(10);
      if (line.ends_with("// <-")) marked.insert(number);
    }
  }

  fs::path file;
  std::string launch;
  std::string fixed_launch;
  std::string kind;
  std::set<int> marked;
};

class Check : public Lab {
 protected:
  LaunchConfig config_of(const Specimen& specimen, bool fixed,
                         const std::string& elements = "65536") {
    const auto words = split(fixed ? specimen.fixed_launch : specimen.launch, ' ');
    LaunchConfig result = from_file(specimen.file, "", parse_dim3(words[0], verbatim("grid")),
                                    parse_dim3(words[1], verbatim("block")),
                                    {"f32[" + elements + "]:iota", "f32[" + elements + "]:zeros"});
    if (words.size() > 2) result.shared_bytes = *parse_number<uint32_t>(words[2]);
    if (fixed) result.defines = {"FIXED=1"};
    result.instruction_budget = 200'000;
    return result;
  }
  LaunchConfig specimen(const std::string& name) {
    return config_of(Specimen(data_file("bugs/" + name + ".cu")), false);
  }

  CheckResult checked(const LaunchConfig& config, const CheckOptions& options = {}) {
    try {
      return check(resources.compiler(), make_launch(config), options, {});
    } catch (const Fault& fault) {
      return {.reports = {{fault.finding()}}};
    }
  }

  static std::string messages_of(const CheckResult& check_result) {
    std::string text;
    for (const auto& report : check_result.reports) text += report.finding.message.english() + "\n";
    return text;
  }
};

}  // namespace warpscope::test
