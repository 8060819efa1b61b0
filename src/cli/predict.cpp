#include <cmath>

#include "analysis/check/check.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/launch_options.h"
#include "cli/reports.h"
#include "cli/waiting_line.h"
#include "metrics/metric.h"

namespace warpscope::cli {
namespace {

void print_as_json(const LaunchConfig& config, const Launch& launch, const Speed& speed) {
  const Prediction& prediction = *speed.prediction;
  const MemoryTraffic& traffic = prediction.traffic;
  Json json = launch_json(config, launch, false);
  json["timing"] = timing_json(speed);
  if (launch.work.flops == 0) json["timing"]["gflops"] = prediction.flops / prediction.ms / 1e6;
  json["limited_by"] = words_of(prediction.limit).name;
  if (prediction.line() != 0) json["line"] = prediction.line();
  json["advice"] = prediction.advice();
  json["traffic"] = {{"l2_read_sectors", std::llround(traffic.l2_read_sectors)},
                     {"dram_read_bytes", std::llround(traffic.cold_dram_read_bytes)},
                     {"l2_write_sectors", std::llround(traffic.l2_write_sectors)},
                     {"dram_write_bytes", std::llround(traffic.cold_dram_write_bytes)},
                     {"global_load_sectors", std::llround(traffic.load_sectors)}};
  for (const Limit limit : all_limits())
    json["busy"][std::string(words_of(limit).name)] = prediction.share_of(limit);
  for (const char* const name : {"occupancy", "waves"})
    json[name] = find_metric(name)
                     ->read({.launch = *speed.launch, .residency = &prediction.residency})
                     ->value;
  json["registers"] = prediction.residency.demand.registers;
  json["registers_note"] = prediction.residency.register_note();
  json["unknown_instructions"] = prediction.unknown_instructions;
  json["caveats"] = prediction.caveats();
  print_json(json);
}

void print_as_text(const Launch& launch, const Speed& speed) {
  const Prediction& prediction = *speed.prediction;
  fmt::print("{}: {}.\n", launch.description(),
             counted(launch.grid.volume(), "{} block", "{} blocks"));
  print_speed(speed);
  fmt::print("{}\n{} {}\n", prediction.accuracy(), prediction.verdict(), prediction.advice());
  for (const Limit limit : all_limits()) {
    if (is_stall(limit) || prediction.share_of(limit) < 0.05) continue;
    fmt::print("  {:<20}{:>5} busy\n", Message(words_of(limit).title).english(),
               percent(prediction.share_of(limit)).english());
  }
  fmt::print("Occupancy is {}, with {}.\n", percent(prediction.residency.occupancy.share),
             prediction.residency.register_note());
  for (const Message& caveat : prediction.caveats()) fmt::print("{}\n", caveat);
}

}  // namespace

int predict_kernel(Resources& resources, const Options& options) {
  const std::stop_token& stop = resources.closing();
  if (is_cublas_name(options.kernel)) refuse_to_predict_cublas();
  std::optional<WaitingLine> waiting(resources.compiler());
  const LaunchConfig config = config_of(resources, options);
  const auto launch = make_launch(config);
  std::shared_ptr<const Prediction> prediction;
  try {
    prediction = std::make_shared<const Prediction>(
        predict(resources.compiler(), launch, options.scene.settings().registers, stop));
  } catch (const Fault& fault) {
    throw Fault(with_guess_caveat(resources.compiler(), launch, fault.finding(), stop));
  }
  waiting.reset();
  const Speed speed = speed_of(prediction);
  options.json ? print_as_json(config, *launch, speed) : print_as_text(*launch, speed);
  return success;
}

}  // namespace warpscope::cli
