#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernels/kernel_argument.h"
#include "launch/launch.h"
#include "platform/files.h"

namespace warpscope {

/// A parameter of a built-in kernel. Formulas give an array's shape or a number's value.
struct ManifestParameter {
  Argument argument;  ///< Complete, except for what the formulas give.
  ElementType type = ElementType::i32;
  std::vector<std::string> shape_formulas;
  std::string value_formula;
};

/// A number that the kernel's text takes as a macro, such as the depth of a tile.
struct TuningOption {
  std::string name;
  int value;
  int least;
  int most;
  std::vector<int> tries;  ///< The values that a sweep of the parameters goes through.
};

/// Other default values of the tuning options, for outputs of at most `up_to` × `up_to` elements.
struct SmallerDefaults {
  uint64_t up_to;
  std::map<std::string, int> values;
};

/// A formula that must be true of a launch, and the error message for a launch that breaks it.
struct Rule {
  std::string test;
  std::string complaint;
};

/// A manifest describes a built-in kernel: its text, its parameters, how its arrays and its grid
/// follow from a problem size, and how its result is verified. It is read from kernels/NAME.toml
/// and kernels/NAME.cu, and never changes afterwards. docs/file-formats.md describes the keys.
struct Manifest {
  /// Another built-in kernel, whose loads the `tiles` view counts for comparison.
  struct Rival {
    std::string kernel;
    std::optional<Dim3> block;

    bool operator==(const Rival&) const = default;
  };

  std::string name;
  std::string title;
  fs::path file;  ///< The .cu file.
  SharedText text;
  std::string function;    ///< The kernel's name in host code.
  bool is_cublas = false;  ///< cuBLAS has no text, and runs only on a GPU.

  std::string sides;  ///< The letters of the problem size: "MNK", "MN" or "N".
  Size pictured_size;
  Size timed_size;
  Dim3 block;
  uint32_t block_step = 1;  ///< The block's width must be a multiple of this number.
  std::vector<TuningOption> options;
  std::vector<SmallerDefaults> smaller_defaults;  ///< The first entry that applies is used.
  std::vector<Dim3> tried_blocks;                 ///< The blocks in a sweep of the parameters.
  std::vector<Rule> rules;

  std::vector<ManifestParameter> parameters;
  size_t output = 0;   ///< The parameter that the `result` view shows.
  size_t covered = 0;  ///< The parameter whose elements the grid covers with threads.
  bool x_runs_down = false;
  /// Formulas for the rows and the columns of `covered` that one thread works on.
  std::array<std::string, 2> per_thread{"1", "1"};
  std::string reference;  ///< The name of the CPU code that verifies the output.
  std::string precision = "FP32";
  std::string flops_formula;
  std::string bytes_formula;
  std::string shared_formula;  ///< The bytes of dynamic shared memory.
  std::optional<Rival> rival;
  std::optional<PublishedRegisters> published_registers;

  // These three are empty unless the kernel is an optimization step of matrix multiplication.
  std::string idea;
  std::string follows;      ///< The step to which this one adds its idea.
  std::set<int> new_lines;  ///< The lines that the earlier step does not have.

  /// Whether the kernel works on vectors, and so has one-dimensional blocks.
  bool is_linear() const { return sides.size() == 1; }
};

/// `picture` is the image file behind `fill = "picture"`.
Manifest read_manifest(const fs::path& manifest, const fs::path& picture);

}  // namespace warpscope
