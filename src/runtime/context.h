#pragma once

#include "runtime/cache_config.h"
#include "runtime/emulated_device.h"
#include "runtime/graphs.h"
#include "runtime/host_timers.h"
#include "runtime/launcher.h"
#include "runtime/leaks.h"
#include "runtime/polled_flags.h"
#include "runtime/textures.h"

namespace warpscope::runtime {

/// The modelled time that the host spends in a call that gives the GPU work.
constexpr double call_overhead_ms = 0.002;

/// An operation that is being executed, between DeviceContext::begin and DeviceContext::end.
struct ActiveOperation {
  Stream& stream;
  VectorClock start;  ///< What the operation comes after.
  AccessOrigin origin;
  std::optional<uint32_t> call;  ///< Its number in the run's log.
  HostCall::Kind kind = HostCall::Kind::other;
  bool holds_host = false;  ///< Whether its call waits for it.
  /// The host copies pageable memory to a staging buffer, which takes about as long as the upload.
  bool is_staged = false;
  std::vector<AccessedBytes> accesses;
};

/// All that a program has created on one device, as in a CUDA context, and the steps that every
/// operation goes through. The calls themselves are functions in memory.h, copies.h,
/// synchronization.h and blas_call.h, and in the classes of the members below.
class DeviceContext {
 public:
  /// Both must outlive the context.
  DeviceContext(Host& caller, EmulatedDevice& gpu) : host(caller), device(gpu) {}
  DeviceContext(const DeviceContext&) = delete;
  DeviceContext& operator=(const DeviceContext&) = delete;

  /// Executes the operation now, or adds it to the stream's capture.
  void submit(StreamHandle handle, Operation operation);
  void execute(Operation operation, Stream& stream);

  /// Orders a new operation in `stream`, and logs it. `call` needs only its kind, its bytes and
  /// whether it holds the host.
  ActiveOperation begin(Stream& stream, HostCall call,
                        const std::vector<RuntimeAllocation*>& involved = {});
  /// Notes that `work` accesses a range of bytes, or `rows` such ranges that lie `pitch` apart.
  void note_access(ActiveOperation& work, RuntimeAllocation& allocation, AccessKind kind,
                   uint64_t begin, uint64_t bytes, uint64_t rows = 1, uint64_t pitch = 0);
  /// Looks for hazards, and gives the operation `share` of an engine for `ms` of modelled time.
  void end(ActiveOperation& work, Engine engine, double ms, double share = 1);
  /// The host waits for `point`, gets what the kernels have printed, and learns of their faults.
  void wait_for(const VectorClock& point);

  /// Keeps a kernel's text until the host waits for that kernel.
  void print_later(const AccessOrigin& origin, std::string text);
  /// Reports text that the host has never waited for.
  void report_lost_output();

  /// No operation runs after a fault, and every call fails from the host's next wait on.
  void set_fault(Status status) { fault_ = status; }
  bool has_faulted() const { return fault_ != Status::success; }
  /// The fault, once the host has learnt of it.
  Status sticky_error() const { return sticky_; }
  Status last_error(bool clears);

  size_t limit(DeviceLimit which) const;
  /// Rounds the value as a GPU does.
  void set_limit(DeviceLimit which, size_t value);
  /// Waits, frees all memory, and returns variables and settings to their first values.
  void reset();

  Host& host;
  EmulatedDevice& device;
  sim::Device emulator{sim::Device::Variables::real, sim::first_live_region};
  Allocations allocations{emulator.memory(), device.memory_bytes()};
  Modules modules{*this};
  Streams streams{host};
  Graphs graphs{*this};
  Textures textures{*this};
  Launcher launcher{*this};
  HazardTracker hazards{host.log, host.options.checks};
  PolledFlags polled_flags;
  HostTimers host_timers{*this};
  Leaks leaks;
  CacheConfig cache_config;
  std::map<DeviceLimit, size_t> limits;  ///< Only those that the program has set.
  unsigned flags = 0;                    ///< They are only kept for the program to read back.
  /// True during the launch of a graph, whose nodes cost the host no time.
  bool is_launching_graph = false;

 private:
  struct KernelOutput {
    AccessOrigin origin;
    std::string text;
  };

  Status fault_ = Status::success;
  Status sticky_ = Status::success;
  std::vector<KernelOutput> unprinted_;
};

}  // namespace warpscope::runtime
