#pragma once

#include <map>
#include <set>
#include <stop_token>

#include "sim/block_group.h"
#include "sim/check/barriers.h"
#include "sim/check/non_finite_values.h"
#include "sim/check/races.h"
#include "sim/check/shared_aliases.h"
#include "sim/check/undefined_values.h"
#include "sim/device.h"

namespace warpscope::sim {

/// What only the source can tell a checker.
struct SourceHints {
  /// The lines on which the compiler has seen a variable read before it is set. It may have put any
  /// constant in the variable's place.
  std::map<int, std::string> suspect_lines;
  std::set<int> math_lines;  ///< The lines that call math functions; see NonFiniteValues.
};

/// What the checked threads have shown of the code's structure, for advice about barriers.
struct SeenLines {
  /// The lines of barriers, by the RaceScope that they order.
  std::array<std::set<int>, 3> barriers;
  std::set<int> divergent_branches;  ///< The lines on which a warp has diverged.
};

/// Runs groups of blocks one after another as their observer, and collects the errors that they
/// make. It passes each event on to its parts: RaceFinder, BarrierChecker, UndefinedValues,
/// NonFiniteValues and SharedAliases. It finds most in a -G build.
class Checker : private Observer {
 public:
  /// Most buffers are only read, so the checker follows a buffer only from its first write. This is
  /// thrown if such a buffer had been read before. The caller must start again with the buffer's
  /// region among `mixed_buffers`.
  struct ReadsWereMissed : std::exception {
    explicit ReadsWereMissed(uint32_t buffer) : region(buffer) {}
    uint32_t region;
  };

  /// `launch` and `device` must outlive the checker. `mixed_buffers` holds the regions of buffers
  /// that are both read and written. Checking stops soon after work() has passed `work_limit`.
  Checker(const DeviceLaunch& launch, Device& device, const std::set<uint32_t>& mixed_buffers,
          const SourceHints& hints, uint64_t work_limit = UINT64_MAX);

  /// Checks a group of co-resident blocks. They run one after another, each up to its end or its
  /// next grid.sync(), which they pass together if they are the whole grid. Returns false if a
  /// block hung or the work limit was reached, after which more groups would only waste time.
  bool check_group(std::span<const Dim3> blocks, const std::stop_token& stop);
  bool check_block(uint64_t linear_index, const std::stop_token& stop) {
    return check_group(std::array{launch_.grid.index_of(linear_index)}, stop);
  }

  std::vector<Violation> violations() const;
  /// What printf has written. Only the first quarter of most_printed_bytes is sure to have no gaps.
  const std::string& printed() const { return printed_; }
  uint64_t instructions() const { return counters_.instructions; }
  /// A measure of the time taken that is the same in every run. Its unit is a plain instruction.
  uint64_t work() const { return counters_.instructions + extra_work_ + races_.work(); }
  bool has_reached_limit() const { return has_reached_limit_; }
  SeenLines seen_lines() const;
  uint64_t memory_bytes() const { return races_.memory_bytes(); }

 private:
  enum class BufferState : uint8_t { none, only_read, followed };

  bool observes_instructions() const override { return true; }
  void on_memory_access(const Context& context, const Op& op, const MemoryAccess& access) override;
  bool on_bad_access(const Context& context, const Op& op, const BadAccess& bad) override;
  void on_fault(const Context& context, const Op& op, int lane) override;
  void on_local_access(const Context& context, const Op& op, const MemoryAccess& access) override;
  void on_instruction(const Context& context, const Op& op, LaneMask lanes,
                      LaneMask taken) override;
  void on_printf_read(const Context& context, const Op& op, int lane, uint32_t offset,
                      uint32_t bytes) override;
  void on_fence(const Context& context, const Op& op, LaneMask lanes) override;
  void on_warp_sync(const Context& context, const Op& op, LaneMask lanes) override;
  void on_barrier_arrive(const Context& context, const Op& op, LaneMask lanes) override;
  void on_barrier_complete(const Block& block, uint32_t number, bool is_for_all) override;
  void on_async_complete(const Context& context, const AsyncOperation& operation, LaneMask lanes,
                         AsyncCompletion how) override;

  Outputs outputs();
  void switch_block(size_t slot);
  void start_block();
  /// Starts the part of a block's run that lasts until its end or its next grid.sync().
  void start_interval(uint64_t linear_index);
  bool run_interval(const std::stop_token& stop);
  void note_flag_sync(const Op& op, const MemoryAccess& access, uint32_t warp, const Mark& mark);
  Mark mark_now(const Context& context, const Op& op, int lane);
  MarkKind mark_kind_of(const Op& op, uint32_t thread);
  bool is_followed(const Op& op, const MemoryAccess& access);
  void look_for_absent_lanes(const Context& context, const Op& op, LaneMask lanes);
  void note_recursion(const Context& context, const Op& op, LaneMask lanes);
  void report_use(const Context& context, const Op& op, int lane, const UndefinedOrigin& origin,
                  UndefinedUse use, std::optional<uint64_t> copied_to);
  /// Records an error of the running block, unless there is already one of its kind for its lines.
  void add(Violation violation);

  const DeviceLaunch& launch_;
  GlobalMemory& global_;
  ObserverList observers_;
  BlockGroup group_;
  Block* block_ = nullptr;
  Counters counters_;
  uint64_t extra_work_ = 0;
  uint64_t work_limit_;
  bool has_reached_limit_ = false;
  HappensBefore order_;
  FlagSyncFinder flag_syncs_;
  bool has_flags_;
  RaceFinder races_;
  BarrierChecker barriers_;
  UndefinedValues undefined_;
  NonFiniteValues non_finite_;
  bool has_found_non_finite_ = false;
  SharedAliases aliases_;
  SeenLines seen_;
  std::vector<bool> has_diverged_;            ///< By pc.
  std::vector<bool> is_suspect_;              ///< By pc; cleared once the instruction has run.
  std::map<int, Violation::Party> suspects_;  ///< The first thread that ran each suspect line.
  std::optional<Violation> deepest_stack_;
  uint32_t deepest_frame_ = 0;
  uint32_t highest_frame_ = 0;  ///< The largest offset of a frame in local memory so far.
  std::string printed_;
  std::vector<BufferState> buffers_;
  std::vector<uint64_t> blocks_;  ///< The linear index of the block of each interval so far.
  std::map<uint32_t, bool> is_polling_;
  std::map<std::tuple<Violation::Kind, int, int, bool>, Violation> violations_;

  // These members describe the running block.
  uint32_t bad_accesses_ = 0;
  bool has_lost_stores_ = false;
  std::optional<Mark> faulted_;
  Mark at_grid_barrier_;
};

}  // namespace warpscope::sim
