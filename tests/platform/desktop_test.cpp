#include <gtest/gtest.h>

#include "platform/contract.h"
#include "platform/scratch_folder.h"

namespace warpscope::test {
namespace {

class PlatformContract : public testing::TestWithParam<size_t> {};

TEST_P(PlatformContract, Holds) {
  const ScratchFolder folder;
  EXPECT_NO_THROW(platform_contract()[GetParam()].run(folder.path()));
}

INSTANTIATE_TEST_SUITE_P(Desktop, PlatformContract,
                         testing::Range<size_t>(0, platform_contract().size()),
                         [](const auto& row) { return platform_contract()[row.param].name; });

}  // namespace
}  // namespace warpscope::test
