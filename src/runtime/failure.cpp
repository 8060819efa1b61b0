#include "runtime/failure.h"

#include <algorithm>

namespace warpscope::runtime {
namespace {

struct Row {
  cudaError_t code;
  const char* name;
  const char* text;
};

// The texts are those that NVIDIA's runtime gives, since programs print them.
// clang-format off
#define ROW(name, text) Row{cuda##name, "cuda" #name, text}
constexpr std::array error_rows{
    ROW(Success, "no error"),
    ROW(ErrorInvalidValue, "invalid argument"),
    ROW(ErrorMemoryAllocation, "out of memory"),
    ROW(ErrorInitializationError, "initialization error"),
    ROW(ErrorCudartUnloading, "driver shutting down"),
    ROW(ErrorInvalidConfiguration, "invalid configuration argument"),
    ROW(ErrorInvalidPitchValue, "invalid pitch argument"),
    ROW(ErrorInvalidSymbol, "invalid device symbol"),
    ROW(ErrorInvalidDevicePointer, "invalid device pointer"),
    ROW(ErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    ROW(ErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    ROW(ErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    ROW(ErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    ROW(ErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version"),
    ROW(ErrorMissingConfiguration, "__global__ function call is not configured"),
    ROW(ErrorInvalidDeviceFunction, "invalid device function"),
    ROW(ErrorNoDevice, "no CUDA-capable device is detected"),
    ROW(ErrorInvalidDevice, "invalid device ordinal"),
    ROW(ErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"),
    ROW(ErrorUnsupportedLimit, "limit is not supported on this architecture"),
    ROW(ErrorPeerAccessUnsupported, "peer access is not supported between these two devices"),
    ROW(ErrorInvalidResourceHandle, "invalid resource handle"),
    ROW(ErrorIllegalState, "the operation cannot be performed in the present state"),
    ROW(ErrorNotReady, "device not ready"),
    ROW(ErrorIllegalAddress, "an illegal memory access was encountered"),
    ROW(ErrorLaunchOutOfResources, "too many resources requested for launch"),
    ROW(ErrorLaunchTimeout, "the launch timed out and was terminated"),
    ROW(ErrorAssert, "device-side assert triggered"),
    ROW(ErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    ROW(ErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    ROW(ErrorMisalignedAddress, "misaligned address"),
    ROW(ErrorLaunchFailure, "unspecified launch failure"),
    ROW(ErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    ROW(ErrorNotPermitted, "operation not permitted"),
    ROW(ErrorNotSupported, "operation not supported"),
    ROW(ErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    ROW(ErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"),
    ROW(ErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"),
    ROW(ErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"),
    ROW(ErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    ROW(ErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"),
    ROW(ErrorStreamCaptureImplicit, "operation would make the legacy stream depend on a capturing blocking stream"),
    ROW(ErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"),
    ROW(ErrorUnknown, "unknown error"),
};
#undef ROW
// clang-format on

const char* look_up(cudaError_t code, const char* Row::* column) {
  const auto row = std::ranges::find(error_rows, code, &Row::code);
  return row == error_rows.end() ? "unrecognized error code" : row->*column;
}

}  // namespace

const char* error_name(cudaError_t code) { return look_up(code, &Row::name); }
const char* error_text(cudaError_t code) { return look_up(code, &Row::text); }

}  // namespace warpscope::runtime
