#include "cuda/runtime.h"

#include "arch/finding.h"

namespace warpscope::cuda {

void check(cudaError_t result, const Message& doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next call would report the error again.
  const auto found = [&](FindingKind kind, const Message& remedy) {
    return Fault(
        {kind,
         {},
         tr("The GPU stopped the kernel: {}. {}", verbatim(cudaGetErrorString(result)), remedy)});
  };
  constexpr Phrase emulate = phrase("The emulator can find the line.");
  switch (result) {
    case cudaErrorAssert:
    case cudaErrorIllegalInstruction:
    case cudaErrorLaunchFailure:
      throw found(FindingKind::trap, emulate);
    case cudaErrorLaunchTimeout:
      fail(
          "The display's watchdog ended the kernel: a GPU that also draws allows a launch only a "
          "few seconds. That need not be an endless loop. Use a smaller size, another --device, or "
          "--backend emulator.");
    case cudaErrorInvalidAddressSpace:
    case cudaErrorIllegalAddress:
      throw found(FindingKind::out_of_bounds, emulate);
    case cudaErrorMisalignedAddress:
      throw found(FindingKind::misaligned, emulate);
    case cudaErrorLaunchOutOfResources:
      throw found(FindingKind::launch_limit, tr("Its registers do not fit; use a smaller block."));
    case cudaErrorMemoryAllocation:
      fail(
          "The GPU ran out of memory while {}. Use a smaller size, or close other programs that "
          "use it.",
          doing);
    default:
      fail(
          "The GPU failed while {}: {} (error {}). Run 'warpscope doctor', or use --backend "
          "emulator.",
          doing, verbatim(cudaGetErrorString(result)), static_cast<int>(result));
  }
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), tr("making a stream"));
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync), tr("making an event"));
  return Event(event);
}

PinnedMemory make_pinned(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), tr("pinning host memory"));
  return PinnedMemory(memory);
}

}  // namespace warpscope::cuda
