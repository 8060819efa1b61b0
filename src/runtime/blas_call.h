#pragma once

#include <cublas_v2.h>

#include "runtime/copies.h"

namespace warpscope::runtime {

struct BlasHandle {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

/// A condition on one argument of a routine.
struct BlasRequirement {
  int position;  ///< In cuBLAS's message, which does not count the handle; 0 where it prints none.
  const char* parameter;
  bool holds;
};

/// One routine of cuBLAS as it runs, on this CPU. It turns device pointers into ones to the data.
class BlasCall {
 public:
  /// `routine` runs in the handle's stream, and perhaps again in a graph. It gives its flops.
  template <class Real>
  static cublasStatus_t run(const char* name, cublasHandle_t handle,
                            std::initializer_list<BlasRequirement> requirements,
                            const std::function<double(BlasCall&)>& routine) {
    return run_in(std::is_same_v<Real, double>, name, handle, requirements, routine);
  }

  template <class Real>
  const Real* reads(const Real* matrix, int rows, int columns, int stride) {
    return static_cast<const Real*>(use(static_cast<const void*>(matrix), sizeof(Real), rows,
                                        columns, stride, Footprint::Deed::reads));
  }
  template <class Real>
  Real* writes(Real* matrix, int rows, int columns, int stride) {
    return static_cast<Real*>(
        use(matrix, sizeof(Real), rows, columns, stride, Footprint::Deed::writes));
  }
  /// A vector is a matrix of one row.
  template <class Real>
  const Real* reads(const Real* vector, int count, int step) {
    return reads(vector, 1, count, std::abs(step));
  }
  template <class Real>
  Real* writes(Real* vector, int count, int step) {
    return writes(vector, 1, count, std::abs(step));
  }

  /// Where the routine's one result goes: to the host, which then waits, or to the device.
  template <class Value>
  Value& answer(Value* place) {
    work_.holds_host = !is_on_device_;
    return *(is_on_device_ ? writes(place, 1, 1) : place);
  }

  /// A factor such as alpha. One on the host is read as the call is made.
  template <class Real>
  class Factor {
   public:
    Factor(cublasHandle_t handle, const Real* place) : place_(place) {
      if (handle != nullptr && place != nullptr && !has_device_pointers(handle)) value_ = *place;
    }
    Real in(BlasCall& call) const { return value_ ? *value_ : *call.reads(place_, 1, 1); }

   private:
    const Real* place_;
    std::optional<Real> value_;
  };

 private:
  BlasCall(Runtime& runtime, Underway& work, bool is_on_device)
      : runtime_(runtime), work_(work), is_on_device_(is_on_device) {}
  static cublasStatus_t run_in(bool is_double, const char* name, cublasHandle_t handle,
                               std::initializer_list<BlasRequirement> requirements,
                               const std::function<double(BlasCall&)>& routine);
  static bool has_device_pointers(cublasHandle_t handle);
  void* use(const void* matrix, size_t element_bytes, int rows, int columns, int stride,
            Footprint::Deed deed);

  Runtime& runtime_;
  Underway& work_;
  bool is_on_device_;
  uint64_t bytes_ = 0;
};

inline BlasHandle& state_of(cublasHandle_t handle) {
  return *reinterpret_cast<BlasHandle*>(handle);
}

/// cblas_s… or cblas_d… of OpenBLAS. Fails if that is not installed.
void* find_blas_routine(const char* pattern, bool is_double);

}  // namespace warpscope::runtime
