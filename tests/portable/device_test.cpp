#include <gtest/gtest.h>
#include <cstring>

#include "base/error.h"
#include "ptx/parser.h"
#include "sim/device.h"
#include "sim/grid.h"

namespace warpscope::test {
namespace {

constexpr const char* counter_ptx = R"(
.version 8.0
.target sm_90
.address_size 64
.global .align 4 .u32 total = 5;
.const .align 4 .u32 step = 1;
.visible .entry add() {
  .reg .b32 %r<3>;
  ld.const.u32 %r1, [step];
  atom.global.add.u32 %r2, [total], %r1;
  ret;
}
.visible .entry copy(.param .u64 out) {
  .reg .b32 %r<2>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd1, [out];
  ld.global.u32 %r1, [total];
  st.global.u32 [%rd1], %r1;
  ret;
}
)";

class EmulatedDevice : public ::testing::Test {
 protected:
  void run(sim::Device::ModuleId module, const std::string& kernel, uint32_t blocks = 1,
           uint64_t pointer = 0) {
    sim::DeviceLaunch launch = device.launch_of(module, kernel);
    launch.grid = {blocks};
    launch.generation = arch::nearest_generation(90);
    if (!launch.parameters.empty()) std::memcpy(launch.parameters.data(), &pointer, sizeof pointer);
    sim::GridRunner(launch, device, sim::BlockOrder::one_by_one).run(blocks, std::identity(), {});
  }
  uint64_t allocate() {
    return device.memory().add({.name = "out", .bytes = 4, .data = out.data()});
  }

  std::shared_ptr<const sim::ModuleCode> code = std::make_shared<const sim::ModuleCode>(
      std::make_shared<const ptx::Module>(ptx::parse(counter_ptx, "counter.cu")));
  sim::Device device;
  std::array<uint8_t, 4> out{};
};

TEST_F(EmulatedDevice, EachModuleKeepsItsOwnVariablesFromLaunchToLaunch) {
  const auto first = device.load(code);
  const auto second = device.load(code);
  device.set_variable(second, "step", std::array<uint8_t, 1>{10});
  for (const auto module : {first, second, first}) run(module, "add", 3);
  run(first, "copy", 1, allocate());
  EXPECT_EQ(out[0], 5 + 6);
  EXPECT_EQ(device.variable(second, "total"), (std::vector<uint8_t>{5 + 30, 0, 0, 0}));
  EXPECT_THROW(device.set_variable(first, "step", std::array<uint8_t, 5>{}), Error);
}

TEST_F(EmulatedDevice, AFreedAllocationFaultsThoughAnotherHasBeenMade) {
  const auto module = device.load(code);
  const uint64_t old = allocate();
  device.memory().free(old);
  EXPECT_THROW(device.memory().free(old), Error);
  EXPECT_NE(allocate(), old);
  try {
    run(module, "copy", 1, old);
    FAIL();
  } catch (const Fault& fault) {
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, "out, which has been freed", fault.what());
  }
}

TEST_F(EmulatedDevice, ThereIsNoEndToAllocatingAndFreeing) {
  for (int round = 0; round < 33'000; ++round) device.memory().free(allocate());
  run(device.load(code), "copy", 1, allocate());
  EXPECT_EQ(out[0], 5);
}

struct Diary : sim::Observer {
  explicit Diary(bool hears) : hears_all(hears) {}
  bool observes_instructions() const override { return hears_all; }
  void on_block_begin(const sim::Block& block) override {
    text += fmt::format("({}", block.index().x);
  }
  void on_block_end(const sim::Block& /*block*/) override { text += ')'; }
  void on_instruction(const sim::Context& /*context*/, const sim::Op& /*op*/, LaneMask /*lanes*/,
                      LaneMask /*taken*/) override {
    text += '.';
  }
  void on_memory_access(const sim::Context& /*context*/, const sim::Op& /*op*/,
                        const sim::MemoryAccess& /*group*/) override {
    text += 'a';
  }

  bool hears_all;
  std::string text;
};

TEST_F(EmulatedDevice, ObserversHearOfBlocksInstructionsAndAccesses) {
  Diary all(true);
  Diary brief(false);
  device.observers().add(all);
  device.observers().add(brief);
  const auto module = device.load(code);
  run(module, "add", 2);
  device.observers().remove(all);
  run(module, "add");
  EXPECT_EQ(all.text, "(0..a.)(1..a.)");
  EXPECT_EQ(brief.text, "(0a)(1a)(0a)");
}

}  // namespace

}  // namespace warpscope::test
