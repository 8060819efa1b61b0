#include <numeric>

#include "support/lab.h"

namespace warpscope::test {
namespace {

TEST_F(Lab, AManifestOfEachVersionRuns) {
  std::vector<double> sums(100);
  std::iota(sums.begin(), sums.end(), 1);
  for (const auto& [file, shared_bytes] :
       {std::pair{"manifest-v1.toml", 0U}, std::pair{"manifest-v2.toml", 256U}}) {
    const Outcome outcome =
        emulate(default_config(std::make_shared<const Manifest>(read_manifest(data_file(file), {})),
                               resources.profile("h100")));
    EXPECT_EQ(outcome.launch->shared_bytes, shared_bytes) << file;
    EXPECT_EQ(values_of(*outcome.output()), sums) << file;
  }
}

}  // namespace
}  // namespace warpscope::test
