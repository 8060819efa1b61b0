// Which launches a live page has the code of. The tests in web/tests open the pages.

#include "export/page/offers.h"
#include "support/lab.h"

namespace warpscope::test {
namespace {

using PageOffers = Lab;

TEST_F(PageOffers, ASiteHasEveryBlockUnlessItIsToldWhich) {
  const Scene scene{built_in("matmul-tiled")};
  const auto blocks_along = [&](const std::vector<SweepAxis>& axes) {
    std::set<Dim3> blocks;
    for (const page::Offer& offer : page::offers_of_site(scene, axes))
      blocks.insert(offer.config.block);
    return blocks;
  };
  const std::set<Dim3> all = blocks_along({});
  EXPECT_EQ(all.size(), 32 * 32);
  for (const Dim3 block : all) EXPECT_TRUE((Dim3{32, 32}.contains({block.x - 1, block.y - 1, 0})));
  EXPECT_EQ(blocks_along({parse_axis("block=1x1,13x7")}), (std::set<Dim3>{{1, 1}, {13, 7}}));
  EXPECT_HAS(error_of([&] { blocks_along({parse_axis("block=64x64")}); }), "4096");
}

}  // namespace
}  // namespace warpscope::test
