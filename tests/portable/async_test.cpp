#include <gtest/gtest.h>

#include "portable/ptx_kernel.h"
#include "sim/check/checker.h"
#include "sim/grid.h"
#include "sim/trace/block_trace.h"

namespace warpscope::test {
namespace {

/// Points %r0 at the thread's own shared word, %r1 at that of a thread in the other warp, and %d0
/// at its own global word. It also sets up `gate` for 64 arrivals.
constexpr const char* async_prelude = R"(
  mov.u32 %r2, tile;
  mad.lo.u32 %r0, %t, 4, %r2;
  xor.b32 %r3, %t, 32;
  mad.lo.u32 %r1, %r3, 4, %r2;
  mad.wide.u32 %d0, %t, 4, %out;
  setp.eq.u32 %p0, %t, 0;
  setp.lt.u32 %p1, %t, 4;
  @%p0 mbarrier.init.shared.b64 [gate], 64;
  bar.sync 0;
)";

/// Each letter of `steps` stands for a few instructions.
std::string async_kernel(std::string_view steps) {
  const std::map<char, const char*> code{
      {'a', "cp.async.ca.shared.global [%r0], [%d0], 4;"},
      {'b', "cp.async.ca.shared.global [%r0+256], [%d0], 4;"},
      {'c', "cp.async.commit_group;"},
      {'0', "cp.async.wait_group 0;"},
      {'1', "cp.async.wait_group 1;"},
      {'w', "cp.async.wait_all;"},
      {'f', "@%p1 cp.async.wait_all;"},
      {'s', "bar.sync 0;"},
      {'m', "cp.async.mbarrier.arrive.noinc.shared.b64 [gate];"},
      {'n', "cp.async.mbarrier.arrive.shared.b64 [gate];"},
      {'r', "mbarrier.arrive.shared.b64 _, [gate];"},
      {'t', "{ L: mbarrier.try_wait.parity.shared.b64 %p2, [gate], 0; @!%p2 bra L; }"},
      {'A', "ld.shared.u32 %r4, [%r0];"},
      {'B', "ld.shared.u32 %r4, [%r0+256];"},
      {'O', "ld.shared.u32 %r4, [%r1];"},
      {'x', "cp.async.ca.shared.global [%r0+4096], [%d0], 4;"}};
  std::string text = async_prelude;
  for (const char step : steps) text += code.at(step);
  return text;
}

std::vector<sim::Violation::Kind> check_async(std::string_view steps) {
  PtxKernel kernel(async_kernel(steps), 1, 64);
  sim::Checker checker(*kernel.launch, kernel.device, {}, {});
  checker.check_block(0, {});
  std::vector<sim::Violation::Kind> kinds;
  for (const sim::Violation& found : checker.violations()) kinds.push_back(found.kind);
  return kinds;
}

TEST(AsyncOperations, ACopyMayBeReadOnceItHasCompleted) {
  for (const char* const steps :
       {"awA", "ac0A", "acbc1A", "acb0A", "ac0sO", "amtA", "amtO", "anrtO", "ambtwB"})
    EXPECT_TRUE(check_async(steps).empty()) << steps;
}

TEST(AsyncOperations, ReadingACopyInFlightIsARaceCondition) {
  for (const char* const steps :
       {"aA", "a0A", "acbc1B", "acb0B", "afA", "acsO", "ac0O", "amA", "amsO", "artO", "ambtB"})
    EXPECT_EQ(check_async(steps), std::vector{sim::Violation::Kind::race}) << steps;
}

TEST(AsyncOperations, ACopyOutOfBoundsIsReportedAndCanBeAwaited) {
  EXPECT_EQ(check_async("xw"), std::vector{sim::Violation::Kind::out_of_bounds});
}

struct AsyncDiary : sim::Observer {
  void on_async_issue(const sim::Context& /*context*/, const sim::Op& /*op*/,
                      const sim::AsyncOperation& operation) override {
    text += fmt::format("issue {}, ", operation.address.word[1]);
  }
  void on_async_commit(const sim::Context& /*context*/, const sim::Op& /*op*/,
                       LaneMask /*lanes*/) override {
    text += "commit, ";
  }
  void on_async_wait(const sim::Context& /*context*/, const sim::Op& /*op*/, LaneMask /*lanes*/,
                     uint32_t groups_left) override {
    text += fmt::format("wait {}, ", groups_left);
  }
  void on_async_complete(const sim::Context& /*context*/, const sim::AsyncOperation& operation,
                         LaneMask lanes, sim::AsyncCompletion /*how*/) override {
    text += fmt::format("complete {} {:x}, ", operation.address.word[1], lanes);
  }

  std::string text;
};

TEST(AsyncOperations, ObserversHearOfEachStep) {
  PtxKernel kernel(async_kernel("acbc1fw"), 1, 8);
  AsyncDiary diary;
  kernel.device.observers().add(diary);
  sim::GridRunner(*kernel.launch, kernel.device, sim::BlockOrder::one_by_one)
      .run(1, std::identity(), {});
  EXPECT_EQ(diary.text,
            "issue 4, commit, issue 260, commit, wait 2, complete 4 ff, wait 0, complete 260 f, "
            "wait 0, complete 260 f0, ");
}

TEST(AsyncOperations, ATraceKnowsWhatIsInFlightAtEachPosition) {
  const PtxKernel kernel(async_kernel("acbc10"), 1, 32, sim::Device::Variables::virtual_only);
  const sim::BlockTrace trace(
      {kernel.launch, kernel.device.memory(), first_index, sim::WarpOrder::in_turn}, {});
  std::vector<size_t> in_flight;
  for (uint64_t position = 0; position <= trace.length(); ++position) {
    const size_t count = trace.state_at(position).block().async_operations().in_flight();
    if (in_flight.empty() || in_flight.back() != count) in_flight.push_back(count);
  }
  EXPECT_EQ(in_flight, (std::vector<size_t>{0, 1, 2, 1, 0}));
}

}  // namespace
}  // namespace warpscope::test
