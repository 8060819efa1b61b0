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

/// What is known of one run of a whole program.
namespace warpscope {

struct SourceLine {
  std::string file;  ///< absolute
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

struct HostCall {
  // clang-format off
  enum class Kind : uint8_t {
    other, allocate, free, event, wait, copy_in, copy_out, copy_within, fill, launch, library,
  };
  // clang-format on

  std::string name;
  Kind kind = Kind::other;
  SourceLine where;
  int stream = -1;              ///< that it gives work to; 0 is the default stream
  std::vector<uint32_t> after;  ///< the calls whose work its own waits for, or else the host
  bool holds_host = false;      ///< until that work and its own are done
  std::vector<uint32_t> allocations;
  uint64_t bytes = 0;
  std::string error;  ///< such as "cudaErrorInvalidValue"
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

/// Bytes in a running program or in a run's file.
struct StoredBytes {
  uint64_t at = 0;  ///< in the file
  uint64_t size = 0;
  const uint8_t* start = nullptr;
};

struct StoredArray {
  std::string name;  ///< of a variable: its symbol
  uint64_t address = 0;
  std::string type;  ///< as the host's code spells it; empty where unknown
  uint64_t row_bytes = 0;
  StoredBytes content;
  StoredBytes written;  ///< the words of a ByteSet; none if all of it counts as written
};

/// The properties of a launch that a run's file keeps under "state".
struct ProgramState : AddressSpace {
  bool is_cooperative = false;
};

/// What a kernel can reach as it starts.
struct LaunchData {
  std::vector<std::vector<uint8_t>> parameters;
  std::vector<StoredArray> arrays;
  std::vector<StoredArray> variables;
  ProgramState state;
};

struct ProgramKernel {
  std::string symbol;
  uint32_t unit = 0;
  std::string file;  ///< that it is written in
  SharedText source;
  bool is_of_library = false;
};

struct ProgramLaunch {
  uint32_t kernel = 0;
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;
  std::optional<LaunchData> data;  ///< none beyond the budget
  uint32_t call = 0;
  std::vector<uint64_t> outputs;  ///< the addresses of the arrays that it wrote
  double ms = 0;                  ///< modelled; 0 where no event needed it
};

struct ProgramFinding {
  Finding finding;                 ///< its lines are those of `places`
  std::vector<SourceLine> places;  ///< the one that it is about comes first
  int launch = -1;
  int in_check = -1;  ///< its place among what a check of that launch finds
  bool is_warning = false;
};

/// Why a program did not come to its own end.
struct Ending {
  Message message;
  SourceLine where;
  bool is_crash = false;  ///< else warpscope could not or would not go on
};

struct ProgramRun {
  ProgramCommand command;
  std::string card;
  bool was_checked = false;
  std::vector<CompiledUnit> units;
  std::vector<ProgramKernel> kernels;
  std::vector<HostCall> calls;
  std::vector<ProgramAllocation> allocations;
  std::vector<ProgramLaunch> launches;
  std::vector<ProgramFinding> findings;
  std::vector<Message> notes;  ///< on what was sampled, modelled or left out
  std::optional<Ending> ending;
  std::string printed;
  int exit_status = 0;
  MappedFile file;
  Outline outline;
  BuiltFrom built_from;

  size_t mistakes() const;
};

/// As a compiler's message, with the lines that it names. Files are named from `folder`. The lines
/// come from `sources` and never from the disk, where a file may have changed or be a secret.
std::string finding_text(const ProgramFinding& found, const fs::path& folder,
                         const Sources& sources);
std::string ending_text(const Ending& ending, const fs::path& folder, const Sources& sources);
/// "src/main.cu"; a file outside `folder` keeps its whole path.
std::string short_name(const fs::path& file, const fs::path& folder);

}  // namespace warpscope
