#pragma once

#include "program/desktop/tools.h"
#include "runtime/call_errors.h"
#include "runtime/handles.h"
#include "runtime/hazards.h"
#include "runtime/host_code.h"
#include "runtime/host_heap.h"
#include "runtime/program_clock.h"
#include "runtime/tracking_budget.h"

namespace warpscope::runtime {

/// The state that CUDA keeps for each thread of the program. The caller owns it.
struct HostThread {
  LastError last_error;
  std::optional<StreamHandle> own_stream;  ///< Created when the thread first uses it.
};

/// What the core takes from the process that it runs in.
struct HostSetup {
  RunOptions options;
  /// Gives the name by which the program knows a status, for the log and the findings.
  const char* (*status_name)(Status) = nullptr;
  /// Without these tools, modules are bare PTX, and their kernels' registers cannot be counted.
  std::optional<ProgramTools> tools;
  const HostHeap* heap = nullptr;  ///< Null unless the program's malloc is being watched.
};

/// The calling program as the runtime sees it: its sources, its clock, the call that it is making,
/// and the log of its run. None of this belongs to a particular GPU.
class Host : public HostSetup {
 public:
  struct Call {
    HostThread* thread = nullptr;
    const char* name = "";
    const CallSite* site = nullptr;  ///< Null until it is needed, because unwinding is slow.
  };

  explicit Host(HostSetup setup) : HostSetup(std::move(setup)) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  const char* call_name() const { return call.name; }
  const CallSite& site();
  /// The current call as the program's source spells it.
  const WrittenCall& source_call() { return code.written(site().where, call.name); }
  bool is_library_file(const fs::path& file) const { return tools && tools->is_library_file(file); }

  /// Logs the current call, and returns its number unless the log has no room for calls.
  std::optional<uint32_t> record(HostCall entry,
                                 const std::vector<RuntimeAllocation*>& involved = {});
  /// Logs that the run ends in the current call, because warpscope cannot go on.
  void log_refusal(const Message& why);
  /// Tells the user, once, that the tracking budget has not covered all operations.
  void note_untracked(const AccessOrigin& origin);

  Call call;
  Sources sources;  ///< The program's own files, as they were when it was built.
  ProgramClock clock{options.uses_real_clock};
  RunLog log{options, sources};
  HostCode code{sources, [this](const fs::path& file) { return is_library_file(file); }};
  TrackingBudget tracking{options.checks};
  CallErrors errors{*this};

 private:
  bool has_noted_untracked_ = false;
};

}  // namespace warpscope::runtime
