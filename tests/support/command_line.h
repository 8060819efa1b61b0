#pragma once

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "data/npy.h"
#include "platform/cache.h"
#include "support/pictures.h"
#include "support/process.h"

namespace warpscope::test {

using Json = nlohmann::json;

/// Runs the program as a script does, from another folder.
class CommandLine : public ::testing::Test {
 protected:
  /// The test's next run has the same folder, and must not find the records of this run's programs.
  ~CommandLine() override {
    std::error_code ignored;
    for (const auto& entry : fs::recursive_directory_iterator(
             folder.path(), fs::directory_options::skip_permission_denied, ignored)) {
      const std::string name = digest_of(fs::weakly_canonical(entry, ignored).string()) + ".run";
      fs::remove(cache_folder() / "runs" / name, ignored);
    }
  }

  /// `line` is split at its blanks. `before` has NAME=VALUE settings, or a wrapper.
  Finished run(const std::string& line, const std::vector<std::string>& before = {}) {
    std::vector<std::string> words = before;
    words.push_back(fs::read_symlink("/proc/self/exe").replace_filename("warpscope"));
    for (const std::string_view word : split(line, ' ')) {
      if (!word.empty()) words.emplace_back(word);
    }
    return run_process(words, folder.path());
  }

  Json json_of(const std::string& line, int status = 0) {
    // What follows "--" belongs to the program.
    const size_t end = std::min(line.find(" -- "), line.size());
    const Finished finished = run(line.substr(0, end) + " --json" + line.substr(end));
    EXPECT_EQ(finished.status, status) << finished.errors;
    return Json::parse(finished.out);
  }

  std::vector<double> saved(const std::string& name) {
    return values_of(parse_npy(read_file(folder / name, 1 << 24), name));
  }
  Pixels picture(const std::string& name) { return read_png(read_file(folder / name, 1 << 28)); }

  Scratch folder{identity_of_this_test()};
};

}  // namespace warpscope::test
