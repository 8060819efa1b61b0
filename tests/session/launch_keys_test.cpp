// A session's results follow the value of the launch, and not the way in which it was made.

#include "kernels/edits.h"
#include "session/session.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

class LaunchKeys : public Lab {
 protected:
  /// A copy, which keeps the values alive so that their addresses can be compared.
  Results results_of(const LaunchConfig& config) {
    session_.show({.config = config, .timed_size = config.size(), .backend = Backend::emulator},
                  needs_analysis | needs_outcome | needs_check | needs_prediction);
    return session_.finish();
  }
  static bool share_values(const Results& a, const Results& b) {
    EXPECT_TRUE(a.problem_among(~0U).empty() && b.problem_among(~0U).empty());
    return a.analysis.value == b.analysis.value && a.outcome.value == b.outcome.value &&
           a.check_result.value == b.check_result.value && a.prediction.value == b.prediction.value;
  }

 private:
  Session session_{resources, {}};
};

TEST_F(LaunchKeys, SettingsThatGiveTheSameLaunchRecomputeNothing) {
  const LaunchConfig config = built_in("vector-add", "64", "32");
  const Results first = results_of(config);

  LaunchConfig same = config;
  same.makes_picture = true;  // Only a matrix multiplication can make a picture.
  same.program = ProgramLink{};
  set_text(same, config.text());
  ASSERT_NE(same, config);
  EXPECT_TRUE(share_values(first, results_of(same)));

  same.small_integers = true;
  EXPECT_NE(results_of(same).outcome.value, first.outcome.value);
}

TEST_F(LaunchKeys, EqualLaunchesOfDifferentSourcesShareTheirResults) {
  const LaunchConfig file = from_source("__global__ void k(int* out) { out[threadIdx.x] = 3; }",
                                        {1}, {4}, {"i32[4]:zeros"});
  const Results first = results_of(file);
  const auto copy = std::make_shared<const Launch>(*make_launch(file));
  EXPECT_TRUE(share_values(
      first, results_of(recorded_config(ProgramSource{file.kernel_text(), copy}, file))));
  EXPECT_TRUE(share_values(first, results_of(saved_config("k.launch", *copy))));
}

TEST_F(LaunchKeys, AFileThatIsLoadedAgainIsRecomputedOnlyIfAHeaderHasChanged) {
  const auto load_with = [&](const std::string& header) {
    scratch.write("value.h", header);
    return results_of(
        from_source("#include \"value.h\"\n__global__ void k(int* out) { *out = value; }", {1}, {1},
                    {"i32[1]:zeros"}));
  };
  const Results first = load_with("constexpr int value = 1;");
  EXPECT_TRUE(share_values(first, load_with("constexpr int value = 1;")));
  EXPECT_EQ(load_with("constexpr int value = 2;").outcome.value->output()->at(0), 2);
}

}  // namespace
}  // namespace warpscope::test
