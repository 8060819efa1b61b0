#pragma once

#include <set>

#include "base/dim3.h"
#include "launch/memory.h"
#include "launch/size.h"

/// The small attachments of a Launch. Coverage, Guesswork and Reference have headers of their own.
namespace warpscope {

/// The size of the problem that a launch solves, from which its arrays and its grid follow.
struct ProblemSize {
  std::string sides;  ///< The sides that `size` has: "MNK", "MN" or "N".
  Size size;

  bool operator==(const ProblemSize&) const = default;
};

/// The parts of a launch's configuration that follow from its problem size and its block.
struct DerivedShape {
  bool has_grid = false;      ///< Whether the launch's grid is the one that covers the problem.
  uint32_t shared_bytes = 0;  ///< The dynamic shared memory that the kernel needs.

  bool operator==(const DerivedShape&) const = default;
};

/// The useful work of a launch, from which its throughput is computed. A count of 0 is unknown.
struct Workload {
  double flops = 0;
  double bytes = 0;  ///< The least traffic, for a kernel whose job is to move data.
  std::string precision = "FP32";

  bool operator==(const Workload&) const = default;
};

/// The launch that a file's host code states, before it was scaled down for the emulator.
struct UnscaledLaunch {
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;
  std::vector<Parameter> parameters;
  std::vector<Allocation> allocations;

  bool operator==(const UnscaledLaunch&) const = default;
};

/// A register count from the literature, for GPUs that the installed compiler cannot compile for.
struct PublishedRegisters {
  int up_to_capability = 0;
  int count = 0;
  std::string source;

  bool operator==(const PublishedRegisters&) const = default;
};

/// The place of a kernel in a series of optimizations.
struct OptimizationStep {
  std::string idea;
  std::string follows;      ///< The kernel that this one adds its idea to.
  std::set<int> new_lines;  ///< The source lines that the preceding kernel lacks.

  bool operator==(const OptimizationStep&) const = default;
};

}  // namespace warpscope
