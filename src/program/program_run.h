#pragma once

#include <map>
#include <optional>

#include "arch/finding.h"
#include "base/dim3.h"
#include "launch/device_code.h"
#include "launch/memory.h"
#include "launch/program_command.h"
#include "platform/files.h"
#include "program/inputs.h"
#include "program/outline.h"

/// A *program* is a user's whole CUDA application, with host code and kernels. This library builds
/// one with nvcc against warpscope's runtime, and runs it, in a sandbox if asked to. A *unit* is
/// the device code of one .cu file. A *run* is the record of one execution: its calls, allocations,
/// launches and findings. The runtime appends these to a *run file*, from which each launch can be
/// opened later.
namespace warpscope {

struct SourceLine {
  std::string file;  ///< An absolute path.
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// One call that the program has made to the runtime.
struct HostCall {
  // clang-format off
  enum class Kind : uint8_t {
    other, allocate, free, event, wait, copy_in, copy_out, copy_within, fill, launch, library,
  };
  // clang-format on

  std::string name;
  Kind kind = Kind::other;
  SourceLine where;
  int stream = -1;  ///< The stream that gets its work, or -1. The default stream is 0.
  /// The earlier calls that its work waits for, or that the host waits for if it has no work.
  std::vector<uint32_t> after;
  bool holds_host = false;  ///< Whether the host waits for those calls and for this one's work.
  std::vector<uint32_t> allocations;
  uint64_t bytes = 0;
  std::string error;  ///< Empty, or a name such as "cudaErrorInvalidValue".
  int launch = -1;
};

struct ProgramAllocation {
  enum class Kind : uint8_t {
    device,
    managed,
    pinned,
    registered,
    array,
    variable,
    constant,
    heap
  };

  std::string name;
  Kind kind = Kind::device;
  uint64_t bytes = 0;
  SourceLine where;
};

/// Bytes in a running program's memory or in a run file.
struct StoredBytes {
  uint64_t at = 0;  ///< Their offset in the run file.
  uint64_t size = 0;
  const uint8_t* start = nullptr;
};

struct StoredArray {
  std::string name;  ///< A module's variable is named by its symbol.
  uint64_t address = 0;
  std::string type;  ///< The element type as the host's code spells it, if known.
  uint64_t row_bytes = 0;
  StoredBytes content;
  /// The words of a ByteSet of the written bytes. Empty if all bytes count as written.
  StoredBytes written;
};

/// The properties of a launch that a run's file keeps under "state".
struct ProgramState : AddressSpace {
  bool is_cooperative = false;
};

/// The parameters and the memory that a kernel can reach as it starts.
struct LaunchData {
  std::vector<std::vector<uint8_t>> parameters;
  std::vector<StoredArray> arrays;
  std::vector<StoredArray> variables;
  ProgramState state;
};

struct ProgramKernel {
  std::string symbol;
  uint32_t unit = 0;
  std::string file;  ///< The file that the kernel is written in.
  SharedText source;
  bool is_of_library = false;
};

struct ProgramLaunch {
  uint32_t kernel = 0;
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;
  std::optional<LaunchData> data;  ///< Empty once the budget for storing data is used up.
  uint32_t call = 0;
  std::vector<uint64_t> outputs;  ///< The addresses of the arrays that the launch wrote.
  double ms = 0;                  ///< The modelled time, or 0 if no timer or event needed it.
};

struct ProgramFinding {
  Finding finding;                 ///< Its lines are those of `places`.
  std::vector<SourceLine> places;  ///< The line that the finding is about comes first.
  int launch = -1;
  int in_check = -1;  ///< The finding's index among the reports of a check of that launch, or -1.
  bool is_warning = false;
};

/// Why a program did not reach its own end.
struct EarlyExit {
  Message message;
  SourceLine where;
  bool is_crash = false;  ///< If false, warpscope could not or would not go on.
};

/// One execution of a program, as it is read from its run file.
struct ProgramRun {
  ProgramCommand command;
  std::string gpu_name;
  bool was_checked = false;
  std::vector<CompiledUnit> units;
  std::vector<ProgramKernel> kernels;
  std::vector<HostCall> calls;
  std::vector<ProgramAllocation> allocations;
  std::vector<ProgramLaunch> launches;
  std::vector<ProgramFinding> findings;
  std::vector<Message> notes;  ///< They say what was sampled, modelled or left out.
  std::optional<EarlyExit> ending;
  std::string printed;
  int exit_status = 0;
  MappedFile file;
  Outline outline;
  BuiltFrom built_from;

  size_t mistakes() const;
};

/// Formats a finding like a compiler's message, with the lines that it names. Paths are relative to
/// `folder`. The lines come from `sources` and never from the disk, where a file may have changed
/// or be a secret.
std::string finding_text(const ProgramFinding& found, const fs::path& folder,
                         const Sources& sources);
std::string ending_text(const EarlyExit& ending, const fs::path& folder, const Sources& sources);
/// Returns a path such as "src/main.cu". A file outside `folder` keeps its whole path.
std::string short_name(const fs::path& file, const fs::path& folder);

}  // namespace warpscope
