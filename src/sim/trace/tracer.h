#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/block_group.h"
#include "sim/trace/provenance.h"

namespace warpscope::sim {

/// Which ready warp runs next. A correct kernel gives the same result under each.
enum class WarpOrder : uint8_t { in_turn, greedy, shuffled };

/// One instruction of one warp. Its position is the number of events before it.
struct Event {
  LaneMask lanes = 0;
  int line = 0;
  int next_line = 0;  ///< Where the warp stands afterwards; 0 once it has finished.
  uint8_t warp = 0;
  bool ends_line = false;
  bool arrives = false;        ///< The whole warp now waits at a barrier.
  bool after_barrier = false;  ///< A barrier opened just before this instruction.
  Provenance::Effect effect;
  std::optional<Channel> channel;  ///< Set if the instruction touched memory.
  uint8_t excess = 0;              ///< The needless sectors, or the bank conflicts.
};

/// A memory request, with its place in time and in the source.
struct TracedRequest {
  Request request;
  uint64_t position = 0;
  int line = 0;
  uint8_t warp = 0;

  bool operator==(const TracedRequest&) const = default;
};

/// The two factors of a multiplication, in each lane.
using Factors = std::array<std::array<float, warp_size>, 2>;

/// Runs one block of a group an instruction at a time, and reports each instruction as an Event.
/// The group's other blocks produce no events. They get a turn whenever a warp of the traced block
/// spins, because it may be waiting for them. A copy of a tracer is a checkpoint.
class Tracer {
 public:
  struct WarpNotes {
    Provenance provenance;
    Row sum{};  ///< Each lane's latest sum of products, as a float.
    LaneMask has_sum = 0;
    bool looped_on_line = false;
    std::optional<TracedRequest> last_global;
    std::optional<TracedRequest> last_shared;

    bool operator==(const WarpNotes&) const = default;
  };

  /// An instruction that `lanes` ran, in the frame whose registers start at `first_row`.
  struct Executed {
    const Op* op = nullptr;
    uint32_t first_row = 0;
    LaneMask lanes = 0;
  };

  /// `memory` must be all virtual, or a replay would see its own earlier writes.
  /// The first block of `group` is the one that is traced.
  Tracer(std::shared_ptr<const DeviceLaunch> launch, GlobalMemory memory,
         std::span<const Dim3> group, WarpOrder order);
  Tracer(std::shared_ptr<const DeviceLaunch> launch, GlobalMemory memory, Dim3 block,
         WarpOrder order)
      : Tracer(std::move(launch), std::move(memory), std::span(&block, 1), order) {}

  /// Executes the next instruction, and counts it under its line if `by_line` is given.
  /// If it multiplies data, `factors` gets the values.
  Event step(std::vector<Counters>* by_line = nullptr, Factors* factors = nullptr);
  /// The request of the latest step, if its event has a channel.
  const Request& request() const { return request_; }
  const Executed& latest() const { return latest_; }
  const Row* rows_of(uint32_t warp, uint32_t first_row, Ref ref) const;

  uint64_t position() const { return position_; }
  const DeviceLaunch& launch() const { return *launch_; }
  const Block& block() const { return group_.blocks().front(); }
  const GlobalMemory& memory() const { return memory_; }
  const std::vector<WarpNotes>& notes() const { return notes_; }
  const std::vector<SharedWord>& shared_words() const { return shared_words_; }
  size_t memory_bytes() const;

  bool same_state(const Tracer& other) const;

 private:
  uint32_t choose_warp();
  void run_other_blocks();
  void note_request(const Provenance::Step& step, Event& event);
  void note_line(const Op& op, uint32_t pc, Event& event);

  std::shared_ptr<const DeviceLaunch> launch_;
  GlobalMemory memory_;
  BlockGroup group_;
  GridSync grid_sync_;
  WarpOrder order_;
  uint64_t position_ = 0;
  uint32_t last_warp_ = 0;
  std::vector<WarpNotes> notes_;
  std::vector<SharedWord> shared_words_;
  bool barrier_may_open_ = false;
  Request request_;
  Executed latest_;
  Counters uncounted_;
};

}  // namespace warpscope::sim
