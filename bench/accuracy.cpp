#include "accuracy.h"

#include <cmath>

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "platform/system.h"
#include "speed_files.h"
#include "sweep/sweep.h"

namespace warpscope::bench {
namespace {

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(std::ceil(share * static_cast<double>(values.size()))) - 1];
}

void print_summary(const std::string& name, const std::vector<Comparison>& all) {
  if (all.empty()) return;
  std::vector<double> errors;
  std::vector<double> factors;
  for (const Comparison& one : all) {
    errors.push_back(std::abs(one.predicted / one.measured - 1));
    factors.push_back(one.factor());
  }
  fmt::print("== {}: {} launches, median error {:.1f}%, nine in ten within {:.2f}, worst {:.2f}\n",
             name, all.size(), 100 * quantile(errors, 0.5), quantile(factors, 0.9),
             quantile(factors, 1));
}

/// Of the pairs whose measurements differ by over a tenth.
void print_order(const std::string& name, const std::vector<Comparison>& all, bool names_pairs) {
  int pairs = 0;
  int right = 0;
  for (const Comparison& faster : all) {
    for (const Comparison& slower : all) {
      if (slower.measured <= 1.1 * faster.measured) continue;
      ++pairs;
      right += slower.predicted > faster.predicted ? 1 : 0;
      if (names_pairs && slower.predicted <= faster.predicted)
        fmt::print("out of order: {} is faster than {}\n", faster.name, slower.name);
    }
  }
  if (pairs > 0) fmt::print("== {}: {} of {} pairs in the measured order\n", name, right, pairs);
}

void print_row(const Comparison& time, const Prediction& prediction, const std::string& more) {
  fmt::print("{:<52} {:>9.4g} ms, predicted {:>5.2f}x  {:<19}{}\n", time.name, time.measured,
             time.predicted / time.measured, words_of(prediction.limit).name, more);
}

ComparedSet compare_file(Resources& resources, const fs::path& file) {
  const std::string name = file.stem().stem().string();
  const arch::GpuProfile gpu = resources.profile(file.stem().extension().string().substr(1));
  DeviceCode module = module_in(file.parent_path() / (name + ".cu"));
  ComparedSet set{name, gpu.name, {}};
  std::vector<Comparison> sectors;
  std::vector<Comparison> bytes;
  const Json content = Json::parse(read_text(file));
  for (const Json& row : content.at("launches")) {
    const CalibrationRun launch = launch_in(row);
    module.defines = row.value("defines", std::vector<std::string>());
    resources.compiler().build(*launch.on(module, gpu), Output::machine_code);
    const Stopwatch watch;
    const Prediction prediction =
        predict(resources.compiler(), launch.on(module, gpu), std::nullopt, {});
    std::string more = fmt::format("{:>5.0f} ms to predict", watch.milliseconds());
    const auto count = [&](const char* key, double predicted, double least,
                           std::vector<Comparison>& all) {
      if (row.value(key, 0.0) < least) return;
      all.push_back({key, row[key], predicted});
      more += fmt::format(", {} {:.2f}x", key, predicted / all.back().measured);
    };
    if (const auto executed = row.value("warp_instructions", 0.0); executed > 0) {
      const double slots = prediction.busy_ms[static_cast<size_t>(Limit::issue)] * 1e3 *
                           gpu.clock_mhz * gpu.constants().issue_lanes / warp_size;
      const auto blocks = static_cast<double>(launch.grid.volume());
      more += fmt::format(", instructions {:.2f}x",
                          slots * blocks / std::ceil(blocks / gpu.sms) / executed);
    }
    // Below these, the counts are mostly of the kernel's own code and parameters.
    count("l2_read_sectors", prediction.traffic.l2_read_sectors, 100, sectors);
    count("dram_read_bytes", prediction.traffic.cold_dram_read_bytes, 100'000, bytes);
    set.times.push_back({fmt::format("{} {} {} {}", launch.kernel, extent_text(launch.grid),
                                     extent_text(launch.block), launch.n),
                         row.at("ms"), prediction.ms});
    print_row(set.times.back(), prediction, more);
  }
  const std::string title = fmt::format("{} on {}", name, gpu.name);
  print_summary(title, set.times);
  print_summary(title + ", L2 sectors", sectors);
  print_summary(title + ", DRAM bytes", bytes);
  if (content.value("is_one_task", false)) print_order(title, set.times, set.times.size() < 12);
  return set;
}

LaunchConfig timed_launch(Resources& resources, const std::string& kernel,
                          const std::string& card) {
  LaunchConfig config = default_config(resources.kernels().find(kernel), resources.profile(card));
  config.set_size(config.default_timed_size());
  return config;
}

/// Nothing for a launch that is not recorded on its card.
std::optional<Comparison> compare_recorded(Resources& resources, const LaunchConfig& config) {
  const auto launch = make_launch(config);
  const auto recorded = recorded_speed(recordings_of(config.gpu, resources.recordings()), launch);
  if (!recorded) return std::nullopt;
  const Prediction prediction = predict(resources.compiler(), launch, std::nullopt, {});
  Comparison time{launch->short_description().english(), recorded->timing.median_ms, prediction.ms};
  print_row(time, prediction, "");
  return time;
}

}  // namespace

std::vector<ComparedSet> compare_files(Resources& resources, const fs::path& folder,
                                       const std::string& part_of_name) {
  std::vector<ComparedSet> sets;
  std::map<std::string, std::vector<Comparison>> by_card;
  for (const fs::path& file : files_in(folder, ".json")) {
    if (file.filename().string().find(part_of_name) == std::string::npos) continue;
    const ComparedSet& set = sets.emplace_back(compare_file(resources, file));
    by_card[set.card].insert(by_card[set.card].end(), set.times.begin(), set.times.end());
  }
  for (const auto& [card, times] : by_card) print_summary("all on " + card, times);
  return sets;
}

void compare_blocks(Resources& resources, size_t step) {
  for (const char* const kernel : {"matmul-tiled", "matmul-naive"}) {
    constexpr uint32_t longest_side = 32;
    std::vector<Comparison> all;
    std::mutex mutex;
    parallel_for(ceil_div(longest_side * longest_side, step), core_count(), [&](uint64_t i, int) {
      LaunchConfig config = timed_launch(resources, kernel, "h100");
      const Dim3 index = Dim3{longest_side, longest_side}.index_of(i * step);
      config.block = {index.x + 1, index.y + 1};
      const auto time = compare_recorded(resources, config);
      const std::scoped_lock lock(mutex);
      if (time) all.push_back(*time);
    });
    print_summary(fmt::format("blocks of {}", kernel), all);
    const Comparison best = std::ranges::min(all, {}, &Comparison::measured);
    const Comparison chosen = std::ranges::min(all, {}, &Comparison::predicted);
    fmt::print("== the predicted best ({}) takes {:.1f}% longer than the best ({})\n", chosen.name,
               100 * (chosen.measured / best.measured - 1), best.name);
  }
}

void compare_kernels(Resources& resources) {
  for (const char* const card : {"h100", "h200"}) {
    std::map<std::string, std::vector<Comparison>> families;
    std::vector<Comparison> all;
    for (const std::string& kernel : resources.kernels().names()) {
      const auto time = compare_recorded(resources, timed_launch(resources, kernel, card));
      if (time) families[kernel.substr(0, kernel.find('-'))].push_back(all.emplace_back(*time));
    }
    print_summary(fmt::format("built-in kernels on {}", card), all);
    for (const auto& [family, times] : families) print_order(family, times, true);
  }
}

}  // namespace warpscope::bench
