#pragma once

#include "runtime/context.h"

/// The core of the runtime that a whole CUDA program links in place of NVIDIA's. It uses no CUDA
/// types and has no global state; the C interfaces in runtime/api translate their calls to it.
///
/// The *host* is the calling program, with its clock and the log of its run. A *device* is an
/// emulated GPU. A *context* holds all that the program has created on a device: allocations,
/// modules, streams, events and graphs. A *module* is the PTX of one file, with its kernels and
/// variables. An *operation*, such as a launch or a copy, is submitted to a *stream*, which either
/// executes it or captures it as a node of a *graph*.
///
/// Every operation is executed during its call, so that runs repeat. Vector clocks keep the weaker
/// order that CUDA promises, and a *hazard* is a pair of conflicting accesses that this order
/// leaves unordered.
namespace warpscope::runtime {

/// One program's host, device and context. Instances are independent of each other. The calls of
/// one instance must not overlap, though a host function may make calls from within a call.
class Runtime {
 public:
  using CallBody = std::function<void(DeviceContext&)>;
  /// Whether a call works after the host has learnt of a kernel's fault.
  enum class AfterFault : uint8_t { fails, works };

  Runtime(HostSetup setup, arch::GpuProfile gpu) : host(std::move(setup)), device(std::move(gpu)) {}

  /// Runs `body` as the program's call `name`, and turns a CallFailure into the returned status.
  /// Any other exception is logged as the end of the run, and is passed on.
  Status call(HostThread& thread, const char* name, const CallBody& body,
              AfterFault after_fault = AfterFault::fails);
  /// Reports the mistakes that only the end of the program shows.
  void close(int exit_status);

  Host host;
  EmulatedDevice device;
  DeviceContext context{host, device};

 private:
  int depth_ = 0;  ///< The number of calls in progress.
};

}  // namespace warpscope::runtime
