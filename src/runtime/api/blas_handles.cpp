// cuBLAS's handles and copies.

#include <algorithm>

#include "runtime/api/blas_handle.h"

namespace warpscope::runtime {
namespace {

struct StatusWords {
  cublasStatus_t status;
  const char* name;
  const char* text;
};

/// The texts are those that cuBLAS gives, since programs print them.
StatusWords words_for(cublasStatus_t status) {
  // clang-format off
#define ROW(name, text) StatusWords{CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text}
  constexpr std::array rows{
      ROW(SUCCESS, "success"),
      ROW(NOT_INITIALIZED, "the library was not initialized"),
      ROW(ALLOC_FAILED, "the resource allocation failed"),
      ROW(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
      ROW(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
      ROW(MAPPING_ERROR, "an access to GPU memory space failed"),
      ROW(EXECUTION_FAILED, "the function failed to launch on the GPU"),
      ROW(INTERNAL_ERROR, "an internal operation failed"),
      ROW(NOT_SUPPORTED, "the requested functionality is not supported"),
      ROW(LICENSE_ERROR, "the license check failed"),
  };
#undef ROW
  // clang-format on
  const auto row = std::ranges::find(rows, status, &StatusWords::status);
  return row != rows.end() ? *row
                           : StatusWords{status, "unrecognized status", "unrecognized status"};
}

template <class Use>
cublasStatus_t with_state(cublasHandle_t handle, Use use, bool has_valid_arguments = true) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!has_valid_arguments) return CUBLAS_STATUS_INVALID_VALUE;
  use(*handle);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t copy_matrix(const char* name, int rows, int columns, int size, const void* from,
                           int from_stride, void* to, int to_stride, cudaMemcpyKind kind,
                           std::optional<cudaStream_t> stream = {}) {
  if (rows < 0 || columns < 0 || size <= 0 || from_stride <= 0 || to_stride <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto bytes = [&](int count) { return static_cast<size_t>(count) * size; };
  const cudaError_t error = api_call(name, [&](DeviceContext& context) {
    copy(context, {to, bytes(to_stride)}, {from, bytes(from_stride)},
         {bytes(rows), static_cast<size_t>(columns)}, to_core(kind), to_core(stream));
  });
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

extern "C" {

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return with_state(handle, [](cublasContext& state) {
    cudaDeviceSynchronize();
    delete &state;
  });
}
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return with_state(handle, [&](cublasContext& state) { state.stream = to_core(stream); });
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return with_state(
      handle, [&](cublasContext& state) { *stream = std::bit_cast<cudaStream_t>(state.stream); },
      stream != nullptr);
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return with_state(
      handle,
      [&](cublasContext& state) { state.has_device_pointers = mode == CUBLAS_POINTER_MODE_DEVICE; },
      is_in_range(mode, CUBLAS_POINTER_MODE_DEVICE));
}
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return with_state(
      handle,
      [&](cublasContext& state) {
        *mode = state.has_device_pointers ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST;
      },
      mode != nullptr);
}
/// A mode only allows less precision. It changes the modelled time here, and not the result.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return with_state(handle, [&](cublasContext& state) {
    state.math_mode = mode;
    state.allows_tf32 = mode == CUBLAS_TF32_TENSOR_OP_MATH;
  });
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return with_state(
      handle, [&](cublasContext& state) { *mode = state.math_mode; }, mode != nullptr);
}
cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  if (version == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusName(cublasStatus_t status) { return words_for(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return words_for(status).text; }

cublasStatus_t cublasSetVector(int count, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return copy_matrix(__func__, 1, count, size, from, from_step, to, to_step,
                     cudaMemcpyHostToDevice);
}
cublasStatus_t cublasGetVector(int count, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return copy_matrix(__func__, 1, count, size, from, from_step, to, to_step,
                     cudaMemcpyDeviceToHost);
}
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int from_stride,
                               void* to, int to_stride) {
  return copy_matrix(__func__, rows, columns, size, from, from_stride, to, to_stride,
                     cudaMemcpyHostToDevice);
}
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int from_stride,
                               void* to, int to_stride) {
  return copy_matrix(__func__, rows, columns, size, from, from_stride, to, to_stride,
                     cudaMemcpyDeviceToHost);
}
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void* from,
                                    int from_stride, void* to, int to_stride, cudaStream_t stream) {
  return copy_matrix(__func__, rows, columns, size, from, from_stride, to, to_stride,
                     cudaMemcpyHostToDevice, stream);
}
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void* from,
                                    int from_stride, void* to, int to_stride, cudaStream_t stream) {
  return copy_matrix(__func__, rows, columns, size, from, from_stride, to, to_stride,
                     cudaMemcpyDeviceToHost, stream);
}
}

}  // namespace warpscope::runtime
