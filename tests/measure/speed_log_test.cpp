#include "measure/speed_log.h"

#include "support/lab.h"

namespace warpscope::test {
namespace {

TEST_F(Lab, ADragLeavesOneBarAndKeepsThoseThatItPasses) {
  SpeedLog log;
  double seconds = 0;
  const auto visit = [&](uint32_t width, std::optional<double> gesture) {
    const auto launch = make_launch(built_in("matmul-tiled", "64", fmt::format("{}x16", width)));
    log.begin({.asked = launch,
               .speed = Speed{.launch = launch},
               .since = seconds += 5,
               .gesture = gesture});
  };
  visit(20, std::nullopt);
  visit(16, std::nullopt);
  for (uint32_t width = 17; width <= 32; ++width) visit(width, 1.0);
  std::vector<uint32_t> widths;
  for (const SpeedEntry& entry : log.entries()) widths.push_back(entry.asked->block.x);
  EXPECT_EQ(widths, (std::vector<uint32_t>{16, 20, 32}));
}

}  // namespace
}  // namespace warpscope::test
