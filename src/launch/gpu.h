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
  arch::GpuProfile profile;  ///< from its own properties
  uint64_t memory_bytes = 0;
  std::string bus_id;
  bool has_watchdog = false;

  bool operator==(const Gpu&) const = default;
};

struct GpuList {
  std::vector<Gpu> usable;
  std::string driver;  ///< the CUDA version that the driver supports, such as "13.0"
  Message problem;     ///< why none is usable, and the way out
};

/// The allocations after a launch.
struct Fetched {
  Arrays arrays;
  std::vector<std::shared_ptr<const GpuBuffer>> buffers;  ///< of the outputs; null for the others
};

/// Runs launches on one GPU, in this process. It keeps the inputs there while they stay the same,
/// so that trying another block costs only a compilation. For one thread at a time.
class GpuRunner {
 public:
  virtual ~GpuRunner() = default;

  virtual void load(std::shared_ptr<const Launch> launch, const std::stop_token& stop) = 0;
  /// Launches once and waits. Returns the milliseconds.
  virtual double run() = 0;
  virtual Fetched fetch() = 0;
  virtual Timing measure(double most_seconds, const std::stop_token& stop) = 0;
  /// Measures again, with code that also logs its blocks.
  virtual BlockLog log_blocks(const std::stop_token& stop) = 0;
  /// Allocates, copies in, launches, waits and copies out, as a first CUDA program does.
  virtual Trip round_trip(HostMemory memory) = 0;
};

struct GuardedOrder {
  double time_limit = 5;         ///< seconds, for one launch
  double measuring_seconds = 0;  ///< 0 for no timing
  bool logs_blocks = false;
  bool times_transfer = false;
};

struct GuardedAnswer {
  Arrays arrays;
  std::string printed;
  std::optional<Timing> timing;
  std::optional<BlockLog> log;
  std::optional<std::array<Trip, 2>> trips;  ///< by HostMemory
};

/// The GPUs of this machine. Any thread may use it.
class Gpus {
 public:
  virtual ~Gpus() = default;

  virtual const GpuList& list() = 0;
  virtual std::unique_ptr<GpuRunner> open(const Gpu& gpu, Compiler& compiler) = 0;
  /// A fault of the kernel, or a launch past the time limit, becomes a Fault.
  virtual GuardedAnswer run_guarded(const Gpu& gpu, Compiler& compiler, const Launch& launch,
                                    const GuardedOrder& order, const std::stop_token& stop) = 0;
  /// `probes` has the kernels of kernels/probes/roofs.cu.
  virtual Roofs measure_roofs(const Gpu& gpu, Compiler& compiler, const DeviceCode& probes,
                              const std::stop_token& stop) = 0;

  /// Held while a GPU is used, so that no two measurements spoil each other.
  std::mutex& turn() { return turn_; }

 private:
  std::mutex turn_;
};

}  // namespace warpscope
