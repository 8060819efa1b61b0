#include "measure/desktop/calibration.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.h"
#include "kernels/manifest.h"
#include "model/prediction.h"

namespace warpscope {
namespace {

/// Finds the value at which the monotonic function `error` is nearest to 0. It returns nothing if
/// the function stays far from 0.
std::optional<double> root_between(double low, double high,
                                   const std::function<double(double)>& error) {
  constexpr double near_enough = 0.003;
  constexpr double plausible = 0.1;
  double at_low = error(low);
  double at_high = error(high);
  for (int step = 0; step < 12 && at_low * at_high < 0; ++step) {
    const double middle = std::lerp(low, high, std::clamp(at_low / (at_low - at_high), 0.1, 0.9));
    const double at_middle = error(middle);
    if (std::abs(at_middle) < near_enough) return middle;
    (at_middle * at_low > 0 ? low : high) = middle;
    (at_middle * at_low > 0 ? at_low : at_high) = at_middle;
  }
  const bool is_low = std::abs(at_low) < std::abs(at_high);
  if (at_low * at_high >= 0 || std::abs(is_low ? at_low : at_high) > plausible) return std::nullopt;
  return is_low ? low : high;
}

double three_digits(double value) { return *parse_number<double>(fmt::format("{:.3g}", value)); }

}  // namespace

std::shared_ptr<const Launch> CalibrationRun::on(const DeviceCode& module,
                                                 const arch::GpuProfile& gpu) const {
  Launch launch{.name = kernel,
                .code = module,
                .entry = kernel,
                .grid = grid,
                .block = block,
                .shared_bytes = shared_bytes,
                .gpu = gpu};
  std::vector<Argument> arguments;
  for (const auto& [name, fill] : {std::pair("in", Fill::ones), {"out", Fill::zeros}})
    arguments.emplace_back(name, ArraySpec{.shape = Shape{elements}, .fill = fill});
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof n>>(n);
  arguments.emplace_back("n").value.assign(bytes.begin(), bytes.end());
  std::tie(launch.parameters, launch.allocations) = lay_out(arguments, 1);
  return std::make_shared<const Launch>(std::move(launch));
}

std::vector<Probe> probes_for(const arch::GpuProfile& gpu) {
  const auto sms = static_cast<uint32_t>(gpu.sms);
  const auto l2_floats = static_cast<uint32_t>(std::max(gpu.l2_kb, 1024.0) * 256);
  const uint32_t small = std::bit_floor(l2_floats / 8);
  const uint32_t large = std::bit_ceil(std::max(4 * l2_floats, 1U << 24));
  const uint32_t resident = sms * gpu.generation.warps_per_sm / 4;  // Blocks of 128 threads.
  const auto one_warp = [](const char* kernel, uint32_t elements = 4096) {
    return CalibrationRun{kernel, {1}, {32}, elements, 8192};
  };
  // Together, the threads read the whole array.
  const auto walk = [&](const char* kernel, uint32_t blocks, uint32_t threads) {
    return CalibrationRun{
        kernel, {blocks}, {threads}, large, static_cast<int>(large / blocks / threads)};
  };
  return {
      {"block_start_cycles", {"nothing", {2048 * sms}, {32}, 1}},
      {"block_turnaround",
       {"nothing",
        {256 * sms},
        {32},
        1,
        0,
        static_cast<uint32_t>(gpu.generation.shared_per_block())}},
      {"arithmetic_latency", one_warp("float_chain")},
      {"fp64_latency", one_warp("double_chain")},
      {"special_latency", one_warp("root_chain")},
      {"branch_latency", one_warp("branch_chain")},
      {"barrier_latency", {"barrier_chain", {1}, {128}, 4096, 8192}},
      {"shared_latency", one_warp("shared_chain")},
      {"l1_latency", one_warp("l1_chain")},
      {"l2_latency", one_warp("l2_chain", 32 * 8192)},
      {"launch_us", {"one_word", {1}, {32}, 1}},
      {"l2_sectors", {"l2_lines", {4 * resident}, {128}, small, static_cast<int>(small)}},
      {"l2_requests", {"l2_sectors", {resident}, {128}, small, static_cast<int>(small)}},
      {"dram_share", {"wide_copy", {large / 4096}, {256}, large}},
      {"dram_latency", walk("line_walk", sms, 32)},
      {"dram_spread", walk("walk_together", sms / 8 + 1, 1024)},
      {"dram_queueing", walk("line_walk", resident, 128)},
      {"dram_scatter", {"scattered_reads", {8192}, {256}, large, static_cast<int>(large)}},
      {"atomic_cycles", {"integer_atomics", {256}, {256}, 128, 0}},
      {"float_atomic_cycles", {"float_atomics", {256}, {256}, 128, 0}},
  };
}

arch::GpuProfile calibrated(arch::GpuProfile gpu, Compiler& compiler, const DeviceCode& module,
                            std::span<const Probe> probes, const std::stop_token& stop) {
  constexpr double widest_factor = 4;
  gpu.timing.clear();
  const arch::Constants usual = gpu.constants();
  for (const Probe& probe : probes) {
    const arch::ConstantKey& key =
        *std::ranges::find(arch::constant_keys(), probe.constant, &arch::ConstantKey::name);
    const auto error_with = [&](double value) {
      gpu.timing[probe.constant] = value;
      return predict(compiler, probe.launch.on(module, gpu), std::nullopt, stop).ms / probe.ms - 1;
    };
    const auto value =
        root_between(std::max(usual.*key.value / widest_factor, key.least),
                     std::min(usual.*key.value * widest_factor, key.most), error_with);
    gpu.timing.erase(probe.constant);
    if (value) gpu.timing[probe.constant] = three_digits(*value);
  }
  return gpu;
}

}  // namespace warpscope
