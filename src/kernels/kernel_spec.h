#pragma once

#include <array>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/dim3.h"
#include "base/message.h"
#include "data/array_spec.h"
#include "kernels/program_link.h"
#include "launch/attachments.h"
#include "launch/device_code.h"
#include "launch/guesswork.h"
#include "launch/size.h"
#include "platform/files.h"

namespace warpscope {

/// A kernel's parameter with its value: an array, or the bytes of a number.
struct Argument {
  std::string name;
  std::optional<ArraySpec> array;
  bool is_texture = false;
  std::vector<uint8_t> value;
  uint64_t offset = 0;               ///< the pointer is this many bytes into the array
  std::vector<std::string> members;  ///< see Allocation::members

  bool operator==(const Argument&) const = default;
};

/// Gives each array an allocation of its own, in order. `output` is a parameter.
std::pair<std::vector<Parameter>, std::vector<Allocation>> lay_out(
    const std::vector<Argument>& arguments, std::optional<size_t> output);

struct ParameterSpec {
  Argument argument;  ///< complete, except for what the formulas give
  ElementType type = ElementType::i32;
  std::vector<std::string> shape_formulas;
  std::string value_formula;
};

/// A number that the source takes as a macro.
struct Option {
  std::string name;
  int value;
  int least;
  int most;
  std::vector<int> tries;  ///< what a sweep of the parameters goes through
};

/// Other values for the options, where the output has at most `up_to` × `up_to` elements.
struct SmallerDefaults {
  uint64_t up_to;
  std::map<std::string, int> values;
};

/// Something that a launch must satisfy, as a formula, and what to say if it does not.
struct Rule {
  std::string test;
  std::string complaint;
};

/// What a kernel that came with a scene, perhaps someone else's, may do with the user's files.
struct TextOrigin {
  /// For text that the scene supplied: the only local headers that it may include.
  AllowedHeaders allowed_headers;
  /// Files that the scene named outside its own folder. No scene embeds them unasked.
  std::set<fs::path> outside_files;
};

/// What stands between <<< and >>>.
struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;

  bool operator==(const LaunchShape&) const = default;
};

/// A kernel's source, and how to launch it. A built-in kernel's comes from its manifest, and a
/// user's from the command line; from here on, both take the same path.
struct KernelSpec {
  /// Another kernel that the `tiles` view counts loads of.
  struct Rival {
    std::string kernel;
    std::optional<Dim3> block;
  };

  std::string name;
  std::string title;
  fs::path file;
  std::string source;
  std::string entry;       ///< as --kernel gives it; empty where the file has only one
  std::string function;    ///< its name in host code
  fs::path manifest;       ///< empty for a kernel whose arguments are the user's
  bool is_cublas = false;  ///< it has no source, and runs only on a GPU
  bool is_edited = false;  ///< `source` is not what `file` holds
  std::vector<std::string> argument_texts;  ///< of a user's kernel, as --arg takes them
  Guesswork guesswork;
  std::optional<StatedLaunch> stated_launch;  ///< only where none of it is a guess
  /// Of a user's file: the launch that it was opened with and the file's own, the one that is more
  /// likely to be right first. A sweep compares its outputs with that of one of these.
  std::vector<LaunchShape> original_launches;
  std::vector<Message> macro_notes;  ///< what each -D option has replaced, or that it has no effect
  HostLimits host_limits;
  TextOrigin origin;
  std::optional<ProgramLink> program;

  std::string sides;  ///< "MNK", "MN", "N", or none
  Size pictured_size;
  Size timed_size;
  Dim3 block;
  uint32_t block_step = 1;  ///< the block's width is a multiple of this
  std::vector<Option> options;
  std::vector<SmallerDefaults> smaller_defaults;  ///< the first that applies is used
  std::vector<Dim3> tried_blocks;                 ///< in a sweep of the parameters
  std::vector<Rule> rules;
  std::vector<ParameterSpec> parameters;
  std::optional<size_t> output;   ///< the parameter that `result` shows
  std::optional<size_t> covered;  ///< the parameter that has a thread for each element
  bool x_runs_down = false;
  std::array<std::string, 2> per_thread{"1", "1"};  ///< formulas: rows and columns of `covered`
  std::string reference;                            ///< which CPU code verifies it
  std::optional<ArraySpec> expected;                ///< the output, for the reference "expected"
  std::string precision = "FP32";
  std::string flops_formula;
  std::string bytes_formula;
  std::string shared_formula;  ///< bytes of dynamic shared memory
  std::optional<Rival> rival;
  std::optional<PublishedRegisters> published_registers;

  // A rung of the ladder of products.
  std::string idea;
  std::string follows;      ///< the rung that it adds its idea to
  std::set<int> new_lines;  ///< those that that rung does not have

  /// Its blocks are lines of threads.
  bool is_linear() const { return sides.size() == 1; }
  /// The size is a setting, from which the arrays and the grid follow.
  bool has_size() const { return !sides.empty(); }
  /// Null unless a program has made the launch, which then stands for the parameters here.
  const Launch* recorded() const { return program ? program->recorded.get() : nullptr; }
  /// See DeviceCode::is_trusted.
  bool is_trusted() const { return !manifest.empty() && !is_edited; }
};

/// Reads NAME.toml and NAME.cu; docs/file-formats.md describes the manifest.
/// `picture` is the file behind `fill = "picture"`.
KernelSpec read_manifest(const fs::path& manifest, const fs::path& picture);

}  // namespace warpscope
