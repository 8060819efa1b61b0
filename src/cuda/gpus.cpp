#include "cuda/gpus.h"

#include "cuda/guarded_run.h"
#include "cuda/roofs.h"
#include "cuda/runner.h"
#include "platform/process.h"

namespace warpscope::cuda {
namespace {

class RuntimeGpus final : public Gpus {
 public:
  const GpuList& list() override {
    const std::scoped_lock lock(mutex_);
    if (!list_) list_ = find_devices();
    return *list_;
  }
  std::unique_ptr<GpuRunner> open(const Gpu& gpu, Compiler& compiler) override {
    return std::make_unique<Runner>(gpu, compiler);
  }
  GuardedRunOutput run_guarded(const Gpu& gpu, Compiler& compiler, const Launch& launch,
                               const GuardedRunOptions& order,
                               const std::stop_token& stop) override {
    return run_guarded_by({warpscope_program(), "gpu-child"}, gpu, compiler, launch, order, stop);
  }
  RooflinePeaks measure_roofs(const Gpu& gpu, Compiler& compiler, const DeviceCode& probes,
                              const std::stop_token& stop) override {
    const std::scoped_lock own_turn(turn());
    return cuda::measure_roofs(gpu, compiler, probes, stop);
  }

 private:
  std::mutex mutex_;
  std::optional<GpuList> list_;
};

}  // namespace

std::unique_ptr<Gpus> make_gpus() { return std::make_unique<RuntimeGpus>(); }

}  // namespace warpscope::cuda
