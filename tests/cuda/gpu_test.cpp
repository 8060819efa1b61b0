// What only a real GPU can show. All of these skip where there is none.

#include "cuda/kernel.h"
#include "measure/desktop/calibration.h"
#include "measure/guarded_run.h"
#include "model/residency.h"
#include "portable/hand_made_launch.h"
#include "session/session.h"
#include "support/lab.h"
#include "ui/heat_renderer.h"
#include "ui/offscreen.h"

namespace warpscope::test {
namespace {

TEST_F(GpuLab, RaggedProductsAreRightAndEqualTheEmulatorBitForBit) {
  for (const char* const kernel : {"matmul-tiled", "matmul-naive", "matmul-uncoalesced"}) {
    for (const auto& [size, block] : {std::pair{"1", "1x1"},
                                      {"37x53x29", "5x3"},
                                      {"100x61x130", "12x12"},
                                      {"65x129x33", "32x8"},
                                      {"97", "32x32"},
                                      {"3x2000x7", "1024x1"},
                                      {"1x1x32768", "16x16"},
                                      {"32768x2x3", "1x1"}}) {
      SCOPED_TRACE(fmt::format("{} {} {}", kernel, size, block));
      const Outcome real = on_gpu(built_in(kernel, size, block));
      EXPECT_TRUE(real.verification->passed) << real.verification->complaint;
      EXPECT_TRUE(bytes_of(*real.output()) ==
                  bytes_of(*emulate(built_in(kernel, size, block)).output()));
    }
  }
}

TEST_F(GpuLab, EveryKernelIsRightAndItsOccupancyIsTheRuntimes) {
  GpuRun gpu(resources.gpus(), resources.compiler(), device());
  for (const std::string& name : resources.kernels().names()) {
    const bool is_linear = resources.kernels().find(name)->is_linear();
    for (const char* const block : {"", is_linear ? "96" : "5x3", is_linear ? "1024" : "32x24"}) {
      if (*block != '\0' && !resources.kernels().find(name)->rules.empty()) continue;
      SCOPED_TRACE(name + " " + block);
      gpu.load(built_in(name, "", block), {});
      EXPECT_TRUE(gpu.run({}, {}).verification->passed);
      const auto residency = occupancy_on_gpu(resources.compiler(), gpu.launch(), std::nullopt);
      const auto build = resources.compiler().build(*gpu.launch(), Output::machine_code);
      cuda::Kernel kernel(device(), build->compiled, build->kernel->name);
      EXPECT_EQ(residency.demand.registers, kernel.registers());
      EXPECT_EQ(residency.occupancy.blocks,
                kernel.blocks_per_sm({gpu.launch()->grid, gpu.launch()->block}));
    }
  }
}

TEST_F(GpuLab, PointersAliasAndLieInStructuresAndInMemory) {
  Launch launch = shift_launch(device().profile);
  launch.code.source = "struct Holder { int extra; int** table; };\n" + std::string(shift_source);
  const auto recorded = std::make_shared<const Launch>(launch);
  ASSERT_TRUE(check(resources.compiler(), recorded, {}, {}).reports.empty());
  const GuardedResult result = run_guarded(resources.gpus(), resources.compiler(), device(),
                                           recorded, {.times_transfer = true}, {});
  for (const size_t output : launch.outputs())
    EXPECT_EQ(values_of(*result.outcome.arrays[output]), expected_shift(output));
}

TEST_F(GpuLab, TheTextureEqualsTheResultOnBothRoutes) {
  const ui::Offscreen context(64, 64);
  const Outcome outcome = on_gpu(built_in("matmul-tiled", "301x517x40", "12x12"));
  for (const bool tries_interop : {true, false}) {
    ui::FloatTexture texture(517, 301);
    texture.receive(dynamic_cast<const cuda::DeviceBuffer&>(*outcome.outputs[0].on_device),
                    tries_interop);
    EXPECT_EQ(texture.uses_interop(), tries_interop)
        << texture.route() << " with " << ui::renderer_name();
    const std::vector<float> texels = texture.read_back();
    EXPECT_EQ(std::vector<double>(texels.begin(), texels.end()), values_of(*outcome.output()));
  }
}

TEST_F(GpuLab, WhenInteropFailsTheCopyTakesOverAndCudaGoesOn) {
  const Outcome outcome = on_gpu(built_in("matmul-tiled", "20x30x10"));
  // Without a GL context, registering the texture must fail.
  cuda::TextureLink link(1, 30, 20, device().index, cuda::TextureLink::Route::interop);
  std::vector<double> copied;
  link.update(dynamic_cast<const cuda::DeviceBuffer&>(*outcome.outputs[0].on_device),
              [&](const float* values) { copied.assign(values, values + 600); });
  EXPECT_EQ(link.route(), cuda::TextureLink::Route::copy);
  EXPECT_HAS(link.reason(), "error");
  EXPECT_EQ(copied, values_of(*outcome.output()));
  EXPECT_TRUE(on_gpu(built_in("matmul-naive")).verification->passed);
}

TEST_F(GpuLab, AMeasurementCanBeCancelledWhateverTheCardIsCalled) {
  Gpu renamed = device();
  renamed.profile.full_name = "A name too long to be stored inside its string";
  GpuRun run(resources.gpus(), resources.compiler(), renamed);
  run.load(built_in("vector-add"), {});
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(run.measure(0.1, source.get_token()), Cancelled);
  EXPECT_EQ(run.measure(0.01, {}).origin.device, renamed.profile.full_name);
}

TEST_F(GpuLab, ALiveSessionLowersASizeThatWouldRunTooLong) {
  Session session(resources, {.is_live = true});
  Scene scene{.config = built_in("matmul-tiled", "64", "1x1"), .timed_size = {8192, 8192, 8192}};
  scene.config.gpu = device().profile;
  session.show(scene, needs_speed);
  const auto speed = session.finish().speeds.entries().back().speed;
  ASSERT_TRUE(speed) << session.results().speed.problem.message;
  EXPECT_EQ(speed->origin.source, Source::measured);
  EXPECT_LT(speed->launch->size().n, 8192U);
}

TEST_F(GpuLab, TheMostBlocksSeenAtOnceAgreeWithTheOccupancy) {
  GpuRun gpu(resources.gpus(), resources.compiler(), device());
  for (const auto& [kernel, block] : {std::pair{"matmul-tiled", "16x16"},
                                      {"matmul-tiled", "32x32"},
                                      {"matmul-tiled", "8x8"},
                                      {"matmul-tiled", "12x12"},
                                      {"matmul-naive", "16x16"}}) {
    SCOPED_TRACE(fmt::format("{} {}", kernel, block));
    gpu.load(built_in(kernel, "2048", block), {});
    const Schedule schedule({}, gpu.runner().log_blocks({}), device().profile.sms);
    EXPECT_EQ(schedule.log().runs.size(), gpu.launch()->grid.volume());
    EXPECT_EQ(schedule.sms(), device().profile.sms);
    EXPECT_EQ(schedule.log().plain_blocks_per_sm,
              occupancy_on_gpu(resources.compiler(), gpu.launch(), std::nullopt).occupancy.blocks);
    EXPECT_EQ(schedule.most_at_once(), schedule.log().blocks_per_sm);
    EXPECT_TRUE(std::ranges::all_of(schedule.log().runs,
                                    [](const auto& run) { return run.end > run.start; }));
  }
}

TEST_F(GpuLab, WithoutBarriersABlockMayStartWhileAnotherEnds) {
  // Three blocks of 18 warps leave 10 of 64 slots free, and warps without a barrier end far apart.
  GpuRun gpu(resources.gpus(), resources.compiler(), device());
  gpu.load(built_in("matmul-naive", "2048", "24x24"), {});
  const Schedule schedule({}, gpu.runner().log_blocks({}), device().profile.sms);
  EXPECT_GE(schedule.most_at_once(), schedule.log().blocks_per_sm);
  EXPECT_LE(schedule.most_at_once(), schedule.log().blocks_per_sm + 1);
}

TEST_F(GpuLab, ARoundTripKeepsItsOrderOnHostAndDevice) {
  GpuRun gpu(resources.gpus(), resources.compiler(), device());
  const auto times = measure_transfer(gpu, built_in("matmul-tiled", "2048"), {}).times;
  EXPECT_GE(times.by_size.size(), 6U);
  for (const RoundTrip& trip : {times.pageable, times.pinned}) {
    for (size_t step = 1; step < trip.size(); ++step)
      EXPECT_LE(trip[step - 1].host.end, trip[step].host.start);
    EXPECT_LE(trip[copy_in_step].device.end, trip[launch_step].device.start);
    EXPECT_LE(trip[launch_step].device.end, trip[copy_out_step].device.start);
    EXPECT_LT(trip[launch_step].host.end, trip[launch_step].device.end)
        << "a launch returns before its kernel ends";
  }
}

TEST_F(GpuLab, ItsProbesCalibrateTheCard) {
  const DeviceCode module = resources.kernels().probes("timing");
  const arch::GpuProfile card = device().profile;
  const auto runner = resources.gpus().open(device(), resources.compiler());
  std::vector<Probe> probes = probes_for(card);
  for (Probe& probe : probes) {
    runner->load(probe.launch.on(module, card), {});
    probe.ms = runner->measure(0.02, {}).median_ms;
  }
  const arch::GpuProfile profile = calibrated(card, resources.compiler(), module, probes, {});
  EXPECT_GT(profile.timing.size(), probes.size() / 2);
  const arch::Constants found = profile.constants();
  EXPECT_TRUE(std::ranges::is_sorted(std::array{found.arithmetic_latency, found.shared_latency,
                                                found.l2_latency, found.dram_latency}));
}

TEST_F(GpuLab, ArraysLargerThanTheGpuAreRefusedBeforeAnythingIsAllocated) {
  std::string parameters = "float* p0";
  for (int i = 1; i < 40; ++i) parameters += fmt::format(", float* p{}", i);
  const auto huge = from_source("__global__ void k(" + parameters + ") {}", {1}, {1},
                                std::vector<std::string>(40, "f32[65536x65536]:zeros"));
  EXPECT_HAS(error_of([&] { on_gpu(huge); }), "of the GPU's memory is free");
}

}  // namespace
}  // namespace warpscope::test
