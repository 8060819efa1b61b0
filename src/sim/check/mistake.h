#pragma once

#include <optional>
#include <vector>

#include "arch/finding.h"
#include "sim/check/shadow.h"
#include "sim/program.h"

namespace warpscope::sim {

enum class RaceCause : uint8_t {
  unordered,
  update,        ///< both threads read, change and write the element, so an atomic would do
  block_scope,   ///< an atomic of block scope meets another block
  relaxed_flag,  ///< the later thread has read a flag, but not acquired it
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
  bool is_within_one_execution = false;  ///< of a line that both reads and writes
  std::optional<FlagSync> unfenced_flag_sync;
};

/// Where an undefined value comes from.
struct UndefinedOrigin {
  enum class Kind : uint8_t {
    variable,
    member,       ///< or padding; to copy it is no mistake
    shared,       ///< the race finder reports the read
    global,       ///< of `region`
    absent_lane,  ///< a shuffle's source took no part
    not_finite,   ///< it is defined, but arithmetic on `line` made it infinite or NaN
  };
  Kind kind = Kind::variable;
  bool is_computed = false;  ///< it has been more than copied
  int line = 0;              ///< of the shuffle or the read, or else of the first computation
  int lane = 0;              ///< the absent one
  const ptx::SourceVariable* variable = nullptr;
  uint32_t region = 0;

  auto operator<=>(const UndefinedOrigin&) const = default;
};

/// What an undefined value is used for.
enum class UndefinedUse : uint8_t { stored, printed, decision, address, operand };

/// What a checker found, before it is put into words.
struct Mistake {
  enum class Kind : uint8_t {
    race,
    out_of_bounds,
    misaligned,
    uninitialized_read,
    different_barriers,
    skipped_barrier,       ///< the second party went past the first one's barrier
    partial_barrier,       ///< the second party had ended before the first one's barrier
    skipped_grid_barrier,  ///< the second party's block ended while the first waits at grid.sync()
    absent_lane,           ///< the first party's mask names the second, which waits elsewhere
    outside_own_mask,
    undefined_value,  ///< see `origin` and `use`
    not_finite,       ///< the party stores what `origin` made
    shared_alias,     ///< the second party wrote `other_array` over what the first put in `array`
    deep_stack,       ///< a recursion needs about `array_bytes`
    fault,            ///< see `finding`
  };

  /// A thread that has a part in it.
  struct Party {
    uint64_t block = 0;  ///< linear
    Mark mark;
  };

  Kind kind = Kind::fault;
  std::vector<Party> parties;  ///< the earlier one first

  // For an access. A global address is generic, and the others count from the start of their space.
  ptx::Space space = ptx::Space::generic;
  uint64_t address = 0;
  uint32_t width = 0;
  const TaggedArray* array = nullptr;  ///< that a bad access was meant for
  int64_t offset = 0;                  ///< of a bad access, from the start of that array
  uint64_t array_bytes = 0;

  const TaggedArray* other_array = nullptr;

  RaceFacts race;
  bool is_only_copied = false;  ///< the unset value, which is fine within a structure
  UndefinedOrigin origin;
  UndefinedUse use = UndefinedUse::operand;
  std::vector<int> further_lines;
  std::optional<Finding> finding;  ///< from the emulator itself
};

}  // namespace warpscope::sim
