#pragma once

#include "cuda/blas.h"
#include "cuda/buffer.h"
#include "cuda/kernel.h"
#include "launch/gpu.h"

namespace warpscope::cuda {

/// Implements GpuRunner with the CUDA runtime. Each allocation has a slot, which keeps its buffer
/// from one launch to the next while its content is unchanged.
class Runner final : public GpuRunner {
 public:
  Runner(Gpu gpu, Compiler& compiler) : gpu_(std::move(gpu)), compiler_(compiler) {}

  void load(std::shared_ptr<const Launch> launch, const std::stop_token& stop) override;
  double run() override;
  FetchedArrays fetch() override;
  Timing measure(double most_seconds, const std::stop_token& stop) override;
  BlockLog log_blocks(const std::stop_token& stop) override;
  RoundTrip round_trip(HostMemory memory) override;

 private:
  struct Slot {
    Allocation allocation;
    bool is_texture = false;
    std::shared_ptr<const Array> initial;
    std::shared_ptr<DeviceBuffer> buffer;
    std::unique_ptr<DeviceTexture> texture;
  };

  bool may_be_written(const Slot& slot) const;
  void load_code(const std::stop_token& stop);
  void set_variables(Kernel& kernel) const;
  /// Returns whether the slot's initial content has to be uploaded.
  bool allocate(Slot& slot, const std::stop_token& stop) const;
  PointerValue pointer_values() const;
  Blas::Gemm gemm() const;

  Gpu gpu_;
  Compiler& compiler_;
  std::shared_ptr<const Launch> launch_;
  std::shared_ptr<const Build> build_;
  std::unique_ptr<Kernel> kernel_;
  std::unique_ptr<Blas> blas_;
  KernelCall spec_;
  std::optional<double> first_ms_;  ///< The runtime from run(), until measure() uses it.
  std::vector<Slot> slots_;
  /// The outputs that a window may still show. They are freed on this thread, because freeing waits
  /// for the GPU.
  std::vector<std::shared_ptr<DeviceBuffer>> lent_;
};

}  // namespace warpscope::cuda
