#pragma once

#include "runtime/memory.h"

namespace warpscope::runtime {

/// The settings that a BLAS routine is called with.
struct BlasHandle {
  StreamHandle stream = StreamHandle::default_stream;
  bool has_device_pointers = false;  ///< Whether factors and scalar results are in device memory.
  bool allows_tf32 = false;          ///< This changes the modelled time, and not the result.
};

/// A condition on one argument of a routine.
struct BlasRequirement {
  /// The argument's number in cuBLAS's message, which does not count the handle. It is 0 where
  /// cuBLAS prints no message.
  int position;
  const char* parameter;
  bool holds;
};

/// A routine with its arguments bound, as the functions of blas_routines.h make it.
struct BlasRoutine {
  bool is_double = false;
  std::optional<BlasRequirement> broken;     ///< The first condition that does not hold.
  std::function<double(BlasCall&)> compute;  ///< Returns its number of FLOPs.
};

template <class Real>
BlasRoutine blas_routine(std::initializer_list<BlasRequirement> requirements,
                         std::function<double(BlasCall&)> compute) {
  const auto* const broken = std::ranges::find(requirements, false, &BlasRequirement::holds);
  return {std::is_same_v<Real, double>,
          broken != requirements.end() ? std::optional(*broken) : std::nullopt, std::move(compute)};
}

/// Submits the routine to the handle's stream, or else reports its broken requirement.
void call_blas(DeviceContext& context, const BlasHandle& handle, const BlasRoutine& routine);

/// One execution of a BLAS routine, which computes on this CPU. The class turns the routine's
/// device pointers into pointers to the data, and notes each access for the hazard checks.
class BlasCall {
 public:
  BlasCall(DeviceContext& context, ActiveOperation& work, bool has_device_pointers)
      : context_(context), work_(work), has_device_pointers_(has_device_pointers) {}

  uint64_t bytes_accessed() const { return bytes_; }

  template <class Real>
  const Real* reads(const Real* matrix, int rows, int columns, int stride) {
    return static_cast<const Real*>(use(static_cast<const void*>(matrix), sizeof(Real), rows,
                                        columns, stride, AccessKind::read));
  }
  template <class Real>
  Real* writes(Real* matrix, int rows, int columns, int stride) {
    return static_cast<Real*>(use(matrix, sizeof(Real), rows, columns, stride, AccessKind::write));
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

  /// The place of a scalar result. If that place is on the host, the host waits for the routine.
  template <class Value>
  Value& answer(Value* place) {
    work_.holds_host = !has_device_pointers_;
    return *(has_device_pointers_ ? writes(place, 1, 1) : place);
  }

  /// A factor such as alpha. A factor on the host is read when the call is made, and a factor on
  /// the device when the routine runs.
  template <class Real>
  class Factor {
   public:
    Factor(const BlasHandle* handle, const Real* place) : place_(place) {
      if (handle != nullptr && place != nullptr && !handle->has_device_pointers) value_ = *place;
    }
    Real in(BlasCall& call) const { return value_ ? *value_ : *call.reads(place_, 1, 1); }

   private:
    const Real* place_;
    std::optional<Real> value_;
  };

 private:
  void* use(const void* matrix, size_t element_bytes, int rows, int columns, int stride,
            AccessKind kind);

  DeviceContext& context_;
  ActiveOperation& work_;
  bool has_device_pointers_;
  uint64_t bytes_ = 0;
};

/// Looks a function of OpenBLAS up. The {} in `pattern` stands for s or d. Fails if OpenBLAS is not
/// installed.
void* find_blas_routine(const char* pattern, bool is_double);

}  // namespace warpscope::runtime
