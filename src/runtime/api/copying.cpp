// Copies and fills of plain memory and of symbols.

#include "runtime/api/interface.h"

namespace warpscope::runtime {
namespace {

cudaError_t copy_rows(const char* name, PitchedPointer to, PitchedPointer from, CopyExtent extent,
                      cudaMemcpyKind kind, std::optional<cudaStream_t> stream = {}) {
  return api_call(name, [&](DeviceContext& context) {
    copy(context, to, from, extent, to_core(kind), to_core(stream));
  });
}

cudaError_t fill_rows(const char* name, PitchedPointer to, int value, size_t value_argument,
                      CopyExtent extent, std::optional<cudaStream_t> stream = {}) {
  return api_call(name, [&](DeviceContext& context) {
    fill(context, to, value, value_argument, extent, to_core(stream));
  });
}

cudaError_t copy_symbol(const char* name, const void* symbol, const void* other, size_t bytes,
                        size_t offset, cudaMemcpyKind kind, bool is_destination,
                        std::optional<cudaStream_t> stream = {}) {
  return api_call(name, [&](DeviceContext& context) {
    copy_variable(context, context.modules.variable(symbol), offset, is_destination, other, bytes,
                  to_core(kind), to_core(stream));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_rows(__func__, {to, bytes}, {from, bytes}, {bytes}, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_rows(__func__, {to, bytes}, {from, bytes}, {bytes}, kind, stream);
}
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api_call(__func__, [&](DeviceContext& context) {
    require(to_device == 0 && from_device == 0, Status::invalid_device);
    copy(context, to, from, bytes, CopyDirection::device_to_device);
  });
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return copy_rows(__func__, {to, to_pitch}, {from, from_pitch}, {row_bytes, rows}, kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t row_bytes, size_t rows, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(__func__, {to, to_pitch}, {from, from_pitch}, {row_bytes, rows}, kind, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill_rows(__func__, {to, bytes}, value, 1, {bytes});
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill_rows(__func__, {to, bytes}, value, 1, {bytes}, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t row_bytes, size_t rows) {
  return fill_rows(__func__, {to, pitch}, value, 2, {row_bytes, rows});
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t row_bytes, size_t rows,
                              cudaStream_t stream) {
  return fill_rows(__func__, {to, pitch}, value, 2, {row_bytes, rows}, stream);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent size) {
  return fill_rows(__func__, {to.ptr, to.pitch, to.ysize}, value, 1,
                   {size.width, size.height, size.depth});
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent size, cudaStream_t stream) {
  return fill_rows(__func__, {to.ptr, to.pitch, to.ysize}, value, 1,
                   {size.width, size.height, size.depth}, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_symbol(__func__, symbol, from, bytes, offset, kind, true);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, symbol, from, bytes, offset, kind, true, stream);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(__func__, symbol, to, bytes, offset, kind, false);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, symbol, to, bytes, offset, kind, false, stream);
}
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api_call(__func__, [&](DeviceContext& context) {
    result(pointer) = pointer_to(context.modules.variable(symbol).address);
  });
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api_call(__func__, [&](DeviceContext& context) {
    result(bytes) = context.modules.variable(symbol).bytes;
  });
}
}

}  // namespace warpscope::runtime
