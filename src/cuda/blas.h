#pragma once

#include <cstdint>

#include "cuda/clock.h"

namespace warpscope::cuda {

/// Runs cuBLAS's matrix multiplication, with sums in true single precision. The library is large
/// and optional, so it is loaded only when this class is first used.
class Blas {
 public:
  /// The operands of C = A·B. All three matrices are stored by rows in device memory.
  struct Gemm {
    const void* a;
    const void* b;
    void* c;
    uint32_t m;
    uint32_t n;
    uint32_t k;
    bool has_half_inputs;
  };

  explicit Blas(const Gpu& device);
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas();

  /// Multiplies once, waits, and returns the runtime in milliseconds.
  double run(const Gemm& gemm);
  Timing measure(const Gemm& gemm, double most_seconds, const std::stop_token& stop);

 private:
  void enqueue(const Gemm& gemm) const;

  Clock clock_;
  void* handle_ = nullptr;
  int (*destroy_)(void*) = nullptr;
  int (*multiply_)(void*, int, int, int, int, int, const float*, const void*, int, const void*, int,
                   const float*, void*, int) = nullptr;
  int (*multiply_mixed_)(void*, int, int, int, int, int, const void*, const void*, int, int,
                         const void*, int, int, const void*, void*, int, int, int, int) = nullptr;
};

}  // namespace warpscope::cuda
