#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string_view>
#include "base/message.h"

/// CUDA's runtime, with errors as exceptions and handles that free themselves.
/// Only files in this folder include it.
namespace warpscope::cuda {

/// `doing` completes "The GPU failed while …".
void check(cudaError_t result, const Message& doing);

template <auto destroy>
struct Destroy {
  template <class Handle>
  void operator()(Handle handle) const {
    destroy(handle);
  }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<destroy>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using PinnedMemory = Owned<void*, cudaFreeHost>;

/// The stream does not wait for other streams, so the window and a kernel never hold each other up.
Stream make_stream();
/// A thread that waits for the event sleeps rather than spins.
Event make_event();
PinnedMemory make_pinned(size_t bytes);

}  // namespace warpscope::cuda
