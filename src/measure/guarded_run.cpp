#include "measure/guarded_run.h"

namespace warpscope {

GuardedResult run_guarded(Gpus& gpus, Compiler& compiler, const Gpu& gpu,
                          const std::shared_ptr<const Launch>& launch,
                          const GuardedRunOptions& order, const std::stop_token& stop) {
  GuardedRunOutput answer = gpus.run_guarded(gpu, compiler, *launch, order, stop);
  GuardedResult result{.outcome = outcome_of(gpu, launch, {answer.arrays}, {}, stop),
                       .log = std::move(answer.log)};
  result.outcome.printed = std::move(answer.printed);
  if (answer.timing) result.speed = speed_of(gpu, launch, *answer.timing);
  if (const auto& trips = answer.trips) {
    const Origin origin{Source::measured, gpu.profile.full_name};
    result.transfer = {origin, launch, TransferTimes{trips->front(), trips->back()}};
  }
  return result;
}

}  // namespace warpscope
