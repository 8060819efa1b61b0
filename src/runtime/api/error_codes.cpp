#include <algorithm>

#include "runtime/api/interface.h"

namespace warpscope::runtime {
namespace {

struct Row {
  cudaError_t code;
  std::optional<Status> status;  ///< Empty for a code that the core never gives.
  const char* name;
  const char* text;
};

// The texts are those that NVIDIA's runtime gives, since programs print them.
// clang-format off
#define ROW(name, status, text) Row{cuda##name, status, "cuda" #name, text}
constexpr std::array error_rows{
    ROW(Success, Status::success, "no error"),
    ROW(ErrorInvalidValue, Status::invalid_value, "invalid argument"),
    ROW(ErrorMemoryAllocation, Status::out_of_memory, "out of memory"),
    ROW(ErrorInitializationError, {}, "initialization error"),
    ROW(ErrorCudartUnloading, {}, "driver shutting down"),
    ROW(ErrorInvalidConfiguration, Status::invalid_configuration, "invalid configuration argument"),
    ROW(ErrorInvalidPitchValue, Status::invalid_pitch, "invalid pitch argument"),
    ROW(ErrorInvalidSymbol, Status::invalid_symbol, "invalid device symbol"),
    ROW(ErrorInvalidDevicePointer, {}, "invalid device pointer"),
    ROW(ErrorInvalidChannelDescriptor, Status::invalid_channel_format, "invalid channel descriptor"),
    ROW(ErrorInvalidMemcpyDirection, Status::invalid_copy_direction, "invalid copy direction for memcpy"),
    ROW(ErrorInvalidFilterSetting, Status::invalid_filter_setting, "linear filtering not supported for non-float type"),
    ROW(ErrorInvalidNormSetting, Status::invalid_norm_setting, "read as normalized float not supported for data type"),
    ROW(ErrorInsufficientDriver, {}, "CUDA driver version is insufficient for CUDA runtime version"),
    ROW(ErrorMissingConfiguration, {}, "__global__ function call is not configured"),
    ROW(ErrorInvalidDeviceFunction, {}, "invalid device function"),
    ROW(ErrorNoDevice, {}, "no CUDA-capable device is detected"),
    ROW(ErrorInvalidDevice, Status::invalid_device, "invalid device ordinal"),
    ROW(ErrorNoKernelImageForDevice, Status::no_kernel_image, "no kernel image is available for execution on the device"),
    ROW(ErrorUnsupportedLimit, Status::unsupported_limit, "limit is not supported on this architecture"),
    ROW(ErrorPeerAccessUnsupported, Status::peer_access_unsupported, "peer access is not supported between these two devices"),
    ROW(ErrorInvalidResourceHandle, Status::invalid_handle, "invalid resource handle"),
    ROW(ErrorIllegalState, Status::illegal_state, "the operation cannot be performed in the present state"),
    ROW(ErrorNotReady, Status::not_ready, "device not ready"),
    ROW(ErrorIllegalAddress, Status::illegal_address, "an illegal memory access was encountered"),
    ROW(ErrorLaunchOutOfResources, Status::launch_out_of_resources, "too many resources requested for launch"),
    ROW(ErrorLaunchTimeout, Status::launch_timeout, "the launch timed out and was terminated"),
    ROW(ErrorAssert, Status::failed_assertion, "device-side assert triggered"),
    ROW(ErrorHostMemoryAlreadyRegistered, Status::already_registered, "part or all of the requested memory range is already mapped"),
    ROW(ErrorHostMemoryNotRegistered, Status::not_registered, "pointer does not correspond to a registered memory region"),
    ROW(ErrorMisalignedAddress, Status::misaligned_address, "misaligned address"),
    ROW(ErrorLaunchFailure, Status::launch_failure, "unspecified launch failure"),
    ROW(ErrorCooperativeLaunchTooLarge, Status::cooperative_launch_too_large, "too many blocks in cooperative launch"),
    ROW(ErrorNotPermitted, {}, "operation not permitted"),
    ROW(ErrorNotSupported, Status::not_supported, "operation not supported"),
    ROW(ErrorStreamCaptureUnsupported, Status::capture_unsupported, "operation not permitted when stream is capturing"),
    ROW(ErrorStreamCaptureInvalidated, Status::capture_invalidated, "operation failed due to a previous error during capture"),
    ROW(ErrorStreamCaptureMerge, Status::capture_merge, "operation would result in a merge of separate capture sequences"),
    ROW(ErrorStreamCaptureUnmatched, Status::capture_unmatched, "capture was not ended in the same stream as it began"),
    ROW(ErrorStreamCaptureUnjoined, Status::capture_unjoined, "capturing stream has unjoined work"),
    ROW(ErrorStreamCaptureIsolation, Status::capture_isolation, "dependency created on uncaptured work in another stream"),
    ROW(ErrorStreamCaptureImplicit, Status::capture_implicit, "operation would make the legacy stream depend on a capturing blocking stream"),
    ROW(ErrorCapturedEvent, Status::captured_event, "operation not permitted on an event last recorded in a capturing stream"),
    ROW(ErrorUnknown, {}, "unknown error"),
};
#undef ROW
// clang-format on

static_assert(std::ranges::count_if(error_rows, [](const Row& row) {
                return row.status.has_value();
              }) == status_count);

const char* look_up(cudaError_t code, const char* Row::* column) {
  const auto row = std::ranges::find(error_rows, code, &Row::code);
  return row == error_rows.end() ? "unrecognized error code" : row->*column;
}

}  // namespace

cudaError_t error_code(Status status) {
  // CUDA 13 reports a bad grid or block as an invalid value.
  if (CUDART_VERSION >= 13000 && status == Status::invalid_configuration)
    return cudaErrorInvalidValue;
  return std::ranges::find(error_rows, std::optional(status), &Row::status)->code;
}

const char* error_name(cudaError_t code) { return look_up(code, &Row::name); }
const char* error_text(cudaError_t code) { return look_up(code, &Row::text); }

}  // namespace warpscope::runtime
