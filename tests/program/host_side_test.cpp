// What the runtime finds in a program's host code, with and without --check.

#include "support/programs.h"

namespace warpscope::test {
namespace {

class HostSide : public Exec {
 protected:
  Json outcome_of(std::string_view name, std::string_view form, std::string_view options = "") {
    return Json::parse(
        run(fmt::format("exec host_side.cu --json{} -- {} {}", options, name, form)).out);
  }

  static Json all_of(const Json& outcome) {
    Json all = outcome["findings"];
    for (const Json& warning : outcome.value("warnings", Json::array())) all.push_back(warning);
    return all;
  }
};

TEST_F(HostSide, MistakesAreFoundByDefaultAsWarningsAndCorrectCodeGetsNone) {
  const std::string text = take("program-bugs/host_side.cu");
  int tried = 0;
  for (const MarkedCase& one : marked_cases(text)) {
    SCOPED_TRACE(one.name);
    const Json plain = outcome_of(one.name, "faulty");
    EXPECT_EQ(plain["findings"], Json::array());
    const Json checked = outcome_of(one.name, "faulty", " --check");
    const bool is_only_a_warning =
        one.kind == "leak" || one.kind == "stale-error" || one.name == "size_format";
    EXPECT_EQ(checked["findings"].empty(), is_only_a_warning);
    for (const Json& found : {all_of(plain), all_of(checked)}) {
      ASSERT_EQ(found.size(), 1U) << found.dump(1);
      EXPECT_EQ(found[0]["kind"], one.kind);
      EXPECT_TRUE(one.is_named_by(found[0]));
    }
    EXPECT_EQ(all_of(outcome_of(one.name, "fixed", " --check")), Json::array());
    ++tried;
  }
  EXPECT_EQ(tried, 8);

  for (const char* const correct :
       {"one_helper_for_many_arrays", "error_of_the_launch_itself",
        "timer_for_the_call_and_for_the_work", "timer_after_a_warm_up", "registered"}) {
    const Json outcome = outcome_of(correct, "fixed", " --check");
    EXPECT_EQ(all_of(outcome), Json::array()) << correct;
    EXPECT_EQ(outcome["exit_status"], 0) << correct;
  }

  for (const char* const wait : {"endless_wait", "limited_wait", "wait_for_a_copy"}) {
    const Json refused = outcome_of(wait, "faulty");
    EXPECT_HAS(refused.value("error", ""), "a kernel that waits for the host");
    EXPECT_EQ(all_of(refused), Json::array()) << wait;
    EXPECT_FALSE(outcome_of(wait, "fixed").contains("error")) << wait;
  }
}

TEST_F(HostSide, TheGpusProfileDecidesItsPropertiesAndThePrintfBufferCanGrow) {
  folder.write("p.cu", R"(#include <cstdio>
__global__ void talk() { printf("%999d\n", 0); }
int main(int count, char**) {
  cudaDeviceProp p;
  int khz;
  cudaGetDeviceProperties(&p, 0);
  cudaDeviceGetAttribute(&khz, cudaDevAttrMemoryClockRate, 0);
  printf("%d %d %d %d\n", p.memoryBusWidth, khz / 1000, p.l2CacheSize, p.managedMemory);
  if (count > 1) cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20);
  talk<<<2, 1024>>>();
  cudaDeviceSynchronize();
})");
  // These are the figures of public deviceQuery logs.
  const std::string of_rtx3060 = "192 7501 2359296 1\n";
  const Json cut = json_of("exec p.cu --gpu rtx3060");
  EXPECT_TRUE(cut["printed"].get<std::string>().starts_with(of_rtx3060));
  EXPECT_HAS(cut["notes"].dump(), "cudaLimitPrintfFifoSize");
  EXPECT_EQ(json_of("exec p.cu --gpu rtx3060 -- grow")["printed"].get<std::string>().size(),
            of_rtx3060.size() + 2048 * 1000);
  take("profile-v3.toml");
  EXPECT_HAS(json_of("exec p.cu --gpu profile-v3.toml")["notes"].dump(), "placeholders");
}

}  // namespace
}  // namespace warpscope::test
