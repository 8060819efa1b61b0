#pragma once

#include <memory>
#include <mutex>

#include "arch/finding.h"
#include "base/message.h"
#include "data/gpu_buffer.h"
#include "launch/compiler.h"
#include "launch/measurements.h"

namespace warpscope {

enum class Backend : uint8_t { automatic, cuda, emulator };

struct Gpu {
  int index = 0;
  arch::GpuProfile profile;  ///< Made from the properties that the driver reports.
  uint64_t memory_bytes = 0;
  std::string bus_id;
  bool has_watchdog = false;

  bool operator==(const Gpu&) const = default;
};

struct GpuList {
  std::vector<Gpu> usable;
  std::string driver;  ///< The CUDA version that the driver supports, such as "13.0".
  Message problem;     ///< Says why no GPU is usable, and what the user can do.
};

/// The contents of the allocations after a launch on a GPU.
struct FetchedArrays {
  Arrays arrays;
  std::vector<std::shared_ptr<const GpuBuffer>> buffers;  ///< Null except for the outputs.
};

/// Runs launches on one GPU, in this process. Inputs stay on the GPU while they are unchanged, so
/// trying another block costs only a compilation. Only one thread may use it at a time.
class GpuRunner {
 public:
  virtual ~GpuRunner() = default;

  virtual void load(std::shared_ptr<const Launch> launch, const std::stop_token& stop) = 0;
  /// Launches the kernel once, waits for it, and returns its runtime in milliseconds.
  virtual double run() = 0;
  virtual FetchedArrays fetch() = 0;
  virtual Timing measure(double most_seconds, const std::stop_token& stop) = 0;
  /// Runs a version of the kernel that logs when and where each of its blocks runs.
  virtual BlockLog log_blocks(const std::stop_token& stop) = 0;
  /// Allocates, copies in, launches, waits and copies out, as a first CUDA program does.
  virtual RoundTrip round_trip(HostMemory memory) = 0;
};

struct GuardedRunOptions {
  double time_limit = 5;         ///< The seconds that one launch may take.
  double measuring_seconds = 0;  ///< With 0, the kernel is not timed.
  bool logs_blocks = false;
  bool times_transfer = false;
};

struct GuardedRunOutput {
  Arrays arrays;
  std::string printed;
  std::optional<Timing> timing;
  std::optional<BlockLog> log;
  std::optional<std::array<RoundTrip, 2>> trips;  ///< Indexed by HostMemory.
};

/// The GPUs of this machine. Any thread may use it.
class Gpus {
 public:
  virtual ~Gpus() = default;

  virtual const GpuList& list() = 0;
  virtual std::unique_ptr<GpuRunner> open(const Gpu& gpu, Compiler& compiler) = 0;
  /// Runs an untrusted kernel in a child process, because a fault spoils a CUDA context and a hang
  /// blocks it. Throws a Fault if the kernel faults or exceeds the time limit.
  virtual GuardedRunOutput run_guarded(const Gpu& gpu, Compiler& compiler, const Launch& launch,
                                       const GuardedRunOptions& order,
                                       const std::stop_token& stop) = 0;
  /// `probes` has the kernels of kernels/probes/roofs.cu.
  virtual RooflinePeaks measure_roofs(const Gpu& gpu, Compiler& compiler, const DeviceCode& probes,
                                      const std::stop_token& stop) = 0;

  /// The lock that is held while a GPU is used, so that two measurements never overlap.
  std::mutex& turn() { return turn_; }

 private:
  std::mutex turn_;
};

}  // namespace warpscope
