#pragma once

#include <mutex>

#include "runtime/call_errors.h"
#include "runtime/executable_graph.h"
#include "runtime/hazards.h"
#include "runtime/host_code.h"
#include "runtime/host_timers.h"
#include "runtime/launcher.h"
#include "runtime/leaks.h"
#include "runtime/polled_flags.h"
#include "runtime/preferences.h"
#include "runtime/program_clock.h"
#include "runtime/tracking_budget.h"

namespace warpscope::runtime {

/// The modelled time that the host spends in a call that gives the GPU work.
constexpr double ms_of_a_call = 0.002;

/// Work that has begun in a stream.
struct Underway {
  Stream& stream;
  Progress start;
  Doer doer;
  std::optional<uint32_t> call;
  HostCall::Kind kind = HostCall::Kind::other;
  bool holds_host = false;
  /// The host copies pageable memory to a staging buffer, which takes about as long as the upload.
  bool is_staged = false;
  std::vector<Footprint> footprints;
};

struct ArrayShape {
  cudaChannelFormatDesc format;
  cudaExtent size;
  unsigned flags;
};

/// All the state behind CUDA's C interface.
class Runtime {
 public:
  /// The program's only one, which is never destroyed.
  static Runtime& get();

  /// Runs `body` as one call of the interface, and gives its error code.
  static cudaError_t call(const char* name, const std::function<void(Runtime&)>& body);
  /// The same for a call that works also after a kernel has faulted.
  static cudaError_t call_always(const char* name, const std::function<void(Runtime&)>& body);
  /// Ends the program, for what the emulator cannot do.
  [[noreturn]] void refuse(const Message& why);

  // Of the call that is being made.
  const char* name() const { return name_; }
  const CallSite& site();
  void set_site(const CallSite& site) { site_ = &site; }
  const WrittenCall& written() { return host_code.written(site().where, name_); }
  /// Gives `call` its name and line, and returns its number if it has been recorded.
  std::optional<uint32_t> record(HostCall call, const std::vector<LiveAllocation*>& involved = {});

  /// Named after the call's first argument. `size_argument` is the one that gives the bytes.
  LiveAllocation& allocate(Allocations::Kind kind, uint64_t bytes, size_t size_argument = 1,
                           uint8_t* data = nullptr);
  /// `awaited` are the calls that the host waits for first.
  void free(LiveAllocation& allocation, std::vector<uint32_t> awaited);

  /// Does the work now, or adds it to the stream's capture.
  void submit(cudaStream_t handle, const Work& work);
  /// `call` needs only its kind, its bytes and whether it holds the host.
  Underway begin(Stream& stream, HostCall call, const std::vector<LiveAllocation*>& involved = {});
  /// Notes that `work` accesses a range, or `rows` such ranges.
  void note_access(Underway& work, LiveAllocation& allocation, Footprint::Deed deed, uint64_t begin,
                   uint64_t bytes, uint64_t rows = 1, uint64_t pitch = 0);
  /// Tells the user, once, that the tracking budget has not covered all work.
  void note_untracked(const Doer& doer);
  /// Tells the user, once, what the program's clock shows.
  void note_modelled_times();
  void end(Underway& work, Engine engine, double ms, double share = 1);
  /// The host waits, gets what the kernels have printed, and learns of their faults.
  void wait_for(const Progress& progress);
  void print_later(const Doer& doer, std::string text);
  /// No work runs after it, and every call fails from the next wait on.
  void set_fault(cudaError_t code) { fault_ = code; }
  bool has_faulted() const { return fault_ != cudaSuccess; }
  cudaError_t last_error(bool takes);
  size_t limit(cudaLimit which) const;
  void reset();
  /// Reports what only the program's end shows.
  void close(int status);

  std::recursive_mutex mutex;
  const RunOrder order;
  const ProgramTools tools;
  const arch::GpuProfile gpu;
  const arch::Constants constants = gpu.constants();
  ProgramClock clock{order.uses_real_clock};
  Modules modules{*this};
  Journal journal{order, modules.sources()};
  HostCode host_code{tools, modules.sources()};
  sim::Device device{sim::Device::Variables::real, sim::first_live_region};
  Allocations allocations;
  Streams streams;
  TrackingBudget tracking{order.checks};
  Hazards hazards{journal, order.checks};
  PolledFlags polled_flags;
  HostTimers host_timers{*this};
  Launcher launcher{*this};
  std::vector<sim::Texture> textures;
  std::map<uint64_t, ArrayShape> arrays;  ///< by address
  std::map<uintptr_t, Graph> graphs;      ///< by handle
  std::map<uintptr_t, ExecutableGraph> executable_graphs;
  uintptr_t graphs_made = 0;
  bool is_launching_graph =
      false;  ///< True during cudaGraphLaunch, whose nodes cost the host no time.
  std::map<cudaLimit, size_t> limits;  ///< Those that the program has set.
  Preferences preferences;

 private:
  struct Printed {
    Doer doer;
    std::string text;
  };

  Runtime();
  cudaError_t run(const char* name, const std::function<void(Runtime&)>& body, bool needs_device);
  void name_after_source(LiveAllocation& allocation, size_t size_argument);

  const char* name_ = "";
  const CallSite* site_ = nullptr;
  int depth_ = 0;  ///< a callback may call the runtime again
  cudaError_t fault_ = cudaSuccess;
  cudaError_t sticky_ = cudaSuccess;
  std::vector<Printed> printed_;
  CallErrors errors_{*this};
  Leaks leaks_;
  bool has_noted_untracked_ = false;
  bool has_noted_times_ = false;
};

}  // namespace warpscope::runtime
