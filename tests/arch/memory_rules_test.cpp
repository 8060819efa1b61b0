// Worked examples from NVIDIA's programming guides, for one warp; t is the lane.

#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "arch/banks.h"
#include "arch/coalescing.h"

namespace warpscope::arch {
namespace {

WarpAccess access_of(uint32_t width, const std::function<int(int)>& index) {
  WarpAccess access{.lanes = all_lanes, .width = width};
  for (int lane = 0; lane < warp_size; ++lane) access.address[lane] = 4096 + width * index(lane);
  return access;
}

/// How many transactions there are of each size.
using Sizes = std::map<uint32_t, int>;

TEST(Coalescing, FollowsEachGenerationsRule) {
  const std::vector<std::pair<std::function<int(int)>, std::array<Sizes, 4>>> examples{
      {[](int t) { return t; }, {{{{64, 2}}, {{64, 2}}, {{128, 1}}, {{32, 4}}}}},
      {[](int t) { return t ^ 1; }, {{{{32, 32}}, {{64, 2}}, {{128, 1}}, {{32, 4}}}}},
      {[](int t) { return t + 1; },
       {{{{32, 32}}, {{128, 1}, {64, 1}, {32, 1}}, {{128, 2}}, {{32, 5}}}}},
      {[](int t) { return 2 * t; }, {{{{32, 32}}, {{128, 2}}, {{128, 2}}, {{32, 8}}}}},
      {[](int t) { return 32 * t; }, {{{{32, 32}}, {{32, 32}}, {{128, 32}}, {{32, 32}}}}},
      {[](int) { return 0; }, {{{{32, 32}}, {{32, 2}}, {{128, 1}}, {{32, 1}}}}}};
  constexpr std::array capabilities{10, 13, 20, 60};
  for (const auto& [index, expected] : examples) {
    for (size_t i = 0; i < capabilities.size(); ++i) {
      Sizes sizes;
      for (const Transaction& one :
           coalesce(find_generation(capabilities[i])->coalescing(), access_of(4, index)))
        ++sizes[one.bytes];
      EXPECT_EQ(sizes, expected[i])
          << "lane 3 reads element " << index(3) << " on " << capabilities[i];
    }
  }
}

TEST(Coalescing, WideAccessesInOrderMoveOnlyWhatTheyUse) {
  for (const Generation& generation : generations()) {
    for (const uint32_t width : {4U, 8U, 16U}) {
      EXPECT_EQ(sectors_moved(generation.coalescing(), access_of(width, std::identity())), width)
          << generation.capability;
    }
  }
}

TEST(Banks, FollowEachGenerationsRule) {
  struct Example {
    uint32_t width;
    std::function<int(int)> index;
    int passes_on_1x;
    int passes_today;
  };
  const std::vector<Example> examples{{4, std::identity(), 2, 1},
                                      {4, [](int t) { return 2 * t; }, 4, 2},
                                      {4, [](int t) { return 16 * t; }, 32, 16},
                                      {4, [](int t) { return 32 * t; }, 32, 32},
                                      {4, [](int t) { return t / 8; }, 4, 1},
                                      {1, std::identity(), 8, 1},
                                      {8, std::identity(), 8, 2},
                                      {16, std::identity(), 32, 4}};
  for (const Example& example : examples) {
    const WarpAccess access = access_of(example.width, example.index);
    EXPECT_EQ(schedule_banks(find_generation(10)->banks(), access).wavefronts, example.passes_on_1x)
        << example.width << " " << example.index(9);
    EXPECT_EQ(schedule_banks(find_generation(50)->banks(), access).wavefronts, example.passes_today)
        << example.width << " " << example.index(9);
  }
}

}  // namespace
}  // namespace warpscope::arch
