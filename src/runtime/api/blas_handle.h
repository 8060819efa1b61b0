#pragma once

#include <cublas_v2.h>

#include "runtime/api/interface.h"
#include "runtime/blas_call.h"

/// cuBLAS's header declares this type, and a cublasHandle_t points to one.
struct cublasContext : warpscope::runtime::BlasHandle {
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};
