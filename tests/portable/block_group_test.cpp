#include <gtest/gtest.h>

#include "portable/ptx_kernel.h"
#include "sim/check/checker.h"
#include "sim/grid.h"
#include "sim/trace/block_trace.h"

namespace warpscope::test {
namespace {

/// Block b sets word b, waits until block b ^ 4 has set its own, and copies that to word 8 + b.
/// The value passes through shared memory, of which each block must have its own.
constexpr const char* exchange_with_partner = R"(
  add.u32 %r0, %b, 100;
  st.shared.u32 [tile], %r0;
  mad.wide.u32 %d0, %b, 4, %out;
  st.volatile.global.u32 [%d0], %r0;
  xor.b32 %r1, %b, 4;
  mad.wide.u32 %d1, %r1, 4, %out;
WAIT:
  ld.volatile.global.u32 %r2, [%d1];
  setp.eq.u32 %p0, %r2, 0;
  @%p0 bra WAIT;
  ld.shared.u32 %r3, [tile];
  mad.lo.u32 %r2, %r3, 1000, %r2;
  st.global.u32 [%d0+32], %r2;)";

std::vector<Dim3> blocks_at(std::initializer_list<uint32_t> positions) {
  std::vector<Dim3> blocks;
  for (const uint32_t x : positions) blocks.push_back({x, 0, 0});
  return blocks;
}

struct BlockDiary : sim::Observer {
  void on_block_begin(const sim::Block& block) override {
    text += fmt::format("+{}", block.index().x);
  }
  void on_block_end(const sim::Block& /*block*/) override { text += '-'; }

  std::string text;
};

TEST(BlockGroups, BlocksCanWaitForTheOthersOfTheirGroup) {
  PtxKernel kernel(exchange_with_partner, 8, 1);
  BlockDiary diary;
  kernel.device.observers().add(diary);
  const std::array groups{blocks_at({0, 4}), blocks_at({1, 2, 5, 6}), blocks_at({7, 3})};
  sim::GridRunner(*kernel.launch, kernel.device, sim::BlockOrder::checked)
      .run_groups(groups.size(), [&](uint64_t i, std::vector<Dim3>& blocks) { blocks = groups[i]; },
                  {});
  for (uint32_t b = 0; b < 8; ++b) EXPECT_EQ(kernel.words[8 + b], 1000 * (100 + b) + 100 + (b ^ 4));
  EXPECT_EQ(diary.text, "+0+4--+1+2+5+6----+7+3--");
}

TEST(BlockGroups, ABlockWaitsInVainForOneOfALaterGroup) {
  PtxKernel kernel(exchange_with_partner, 8, 1);
  sim::GridRunner runner(*kernel.launch, kernel.device, sim::BlockOrder::one_by_one);
  EXPECT_THROW(runner.run(8, std::identity(), {}), Fault);
}

TEST(BlockGroups, ATraceFollowsOneBlockWhileTheOthersKeepUp) {
  const PtxKernel kernel(exchange_with_partner, 8, 1, sim::Device::Variables::virtual_only);
  const sim::BlockTrace trace(
      {kernel.launch, kernel.device.memory(), blocks_at({1, 5}), sim::WarpOrder::in_turn}, {});
  ASSERT_FALSE(trace.fault());
  std::array<uint8_t, 4> bytes{};
  trace.state_at(trace.length()).memory().read(kernel.address + 4 * (8 + 1), bytes);
  EXPECT_EQ(std::bit_cast<uint32_t>(bytes), 101'105U);
  EXPECT_EQ(trace.total()[sim::Channel::shared_store].requests, 1U);
}

TEST(BlockGroups, TheCheckerGivesEachBlockOfEachGroupItsOwnSharedMemory) {
  // Only block 3 reads its shared word without having written it.
  PtxKernel kernel(R"(
    setp.ne.u32 %p0, %b, 3;
    @%p0 st.shared.u32 [tile], %b;
    ld.shared.u32 %r0, [tile];
    mad.wide.u32 %d0, %b, 4, %out;
    st.global.u32 [%d0], %r0;)",
                   4, 1);
  sim::Checker checker(*kernel.launch, kernel.device, {}, {});
  EXPECT_TRUE(checker.check_group(blocks_at({0, 2}), {}));
  EXPECT_TRUE(checker.violations().empty());
  EXPECT_TRUE(checker.check_group(blocks_at({1, 3}), {}));
  const auto found = checker.violations();
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].kind, sim::Violation::Kind::uninitialized_read);
  EXPECT_EQ(found[0].parties[0].block, 3U);
}

TEST(BlockGroups, BlocksOfOneGroupCanRace) {
  PtxKernel kernel("st.global.u32 [%out], %b;", 4, 1);
  sim::Checker checker(*kernel.launch, kernel.device, {}, {});
  checker.check_group(blocks_at({1, 3}), {});
  const auto found = checker.violations();
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].race.scope, sim::RaceScope::grid);
  EXPECT_EQ(found[0].parties[0].block, 1U);
  EXPECT_EQ(found[0].parties[1].block, 3U);
}

}  // namespace
}  // namespace warpscope::test
