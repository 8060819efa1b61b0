#pragma once

#include <optional>
#include <vector>

#include "arch/finding.h"
#include "sim/check/shadow.h"
#include "sim/program.h"

namespace warpscope::sim {

/// Why two accesses race, which decides the advice.
enum class RaceCause : uint8_t {
  unordered,
  update,        ///< Both threads read, change and write the element, so an atomic would fix it.
  block_scope,   ///< An atomic of block scope meets an access of another block.
  relaxed_flag,  ///< The later thread has read a flag, but has not acquired it.
};

/// How far apart the threads of a race condition can be, and so which barrier would order them.
enum class RaceScope : uint8_t { warp, block, grid };

/// One thread sets a flag after its access, and the other reads that flag before its own.
struct FlagSync {
  int setting_line = 0;
  int reading_line = 0;
};

/// What is known of a race condition besides its two accesses.
struct RaceFacts {
  RaceCause cause = RaceCause::unordered;
  RaceScope scope = RaceScope::warp;
  /// Both accesses belong to one execution of a line that reads and writes.
  bool is_within_one_execution = false;
  std::optional<FlagSync> unfenced_flag_sync;
};

/// Where an undefined value comes from.
struct UndefinedOrigin {
  enum class Kind : uint8_t {
    variable,
    member,       ///< A member or padding of a structure, which may be copied while unset.
    shared,       ///< Unwritten shared memory. The race finder reports the read.
    global,       ///< Unwritten global memory in `region`.
    absent_lane,  ///< A shuffle read from a lane that took no part.
    not_finite,   ///< The value is defined, but arithmetic on `line` made it infinite or NaN.
  };
  Kind kind = Kind::variable;
  bool is_computed = false;  ///< The value has been computed with, and not only copied.
  int line = 0;  ///< The line of the shuffle or the read, or else of the first computation.
  int lane = 0;  ///< The lane that was absent.
  const ptx::SourceVariable* variable = nullptr;
  uint32_t region = 0;

  auto operator<=>(const UndefinedOrigin&) const = default;
};

/// What an undefined value is used for.
enum class UndefinedUse : uint8_t { stored, printed, decision, address, operand };

/// An error that the checker has found, as data. The analysis library puts it into words.
struct Violation {
  enum class Kind : uint8_t {
    race,
    out_of_bounds,
    misaligned,
    uninitialized_read,
    different_barriers,
    skipped_barrier,       ///< The second party went past the first one's barrier.
    partial_barrier,       ///< The second party had exited before the first one's barrier.
    skipped_grid_barrier,  ///< The second party's block ended while the first waits at grid.sync().
    absent_lane,           ///< The first party's mask names the second, which waits elsewhere.
    outside_own_mask,
    undefined_value,  ///< See `origin` and `use`.
    not_finite,       ///< The party stores an infinity or a NaN from `origin`.
    shared_alias,     ///< The second party wrote `other_array` over what the first put in `array`.
    deep_stack,       ///< A recursion needs a stack of about `array_bytes`.
    fault,            ///< The kernel has stopped; see `finding`.
  };

  /// A thread that is involved in the error.
  struct Party {
    uint64_t block = 0;  ///< The block's linear index.
    Mark mark;
  };

  Kind kind = Kind::fault;
  std::vector<Party> parties;  ///< The earlier party comes first.

  // These members describe an access. A global address is generic, and any other counts from the
  // start of its state space.
  ptx::Space space = ptx::Space::generic;
  uint64_t address = 0;
  uint32_t width = 0;
  const TaggedArray* array = nullptr;  ///< The array that an invalid access was meant for.
  int64_t offset = 0;  ///< The offset of an invalid access from the start of that array.
  uint64_t array_bytes = 0;

  const TaggedArray* other_array = nullptr;

  RaceFacts race;
  /// The unset value was only copied, which is harmless within a structure.
  bool is_only_copied = false;
  UndefinedOrigin origin;
  UndefinedUse use = UndefinedUse::operand;
  std::vector<int> further_lines;
  std::optional<Finding> finding;  ///< What the emulator itself has reported.
};

}  // namespace warpscope::sim
