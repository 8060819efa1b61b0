#pragma once

#include "base/error.h"
#include "platform/scratch_folder.h"
#include "program/backend.h"
#include "program/desktop/submission.h"
#include "program/desktop/tools.h"

namespace warpscope {

/// Runs commands under bubblewrap: with no network, and with no files but the tools' and the
/// submission's. What they write, including their cache, goes away with the scratch folder.
class Sandbox {
 public:
  /// Fails, naming the cause, if this machine cannot confine a process. `scratch` must outlive the
  /// sandbox.
  Sandbox(const ProgramTools& tools, const Submission& submission, const ScratchFolder& scratch,
          SandboxLimits limits);

  /// A folder that has the same path inside and outside, and that both sides may write to.
  fs::path work_folder() const { return scratch_ / "work"; }
  /// Works like run_command. Throws LimitPassed after it has ended a command that passed a limit.
  int run(Command command, const std::stop_token& stop) const;

  class LimitPassed : public Error {
   public:
    using Error::Error;
  };

 private:
  void add_mounts(const ProgramTools& tools, const Submission& submission);

  std::vector<std::string> words_;
  const ScratchFolder& scratch_;
  SandboxLimits limits_;
};

/// Whether a tool's `log` says that it could not get memory.
bool mentions_lack_of_memory(std::string_view log);

}  // namespace warpscope
