#pragma once

#include <vector>

#include "model/time/machine_code.h"

namespace warpscope::model {

/// A group of instructions that a warp can execute without stalling on global memory or at a
/// barrier. The replay treats a stage as one event.
struct Stage {
  Work work;
  float latency = 0;       ///< The cycles of the stage's longest dependency chain.
  float loads_issued = 0;  ///< The cycles from the stage's start until its last load is issued.
  /// The stage cannot start until the loads of the warp's first `awaited` stages have arrived.
  uint32_t awaited = 0;
  uint16_t loaded_words = 0;
  bool ends_at_barrier = false;

  // The memory model fills in these two members.
  float l2_chance = 0;   ///< The probability that some load has to wait for L2.
  float dram_lines = 0;  ///< The expected number of cache lines that come from DRAM.
};

/// One warp's execution of an instruction that accesses global, local or texture memory.
struct Request {
  uint32_t site;
  uint32_t stage;
  uint32_t first_line;  ///< An index into BlockRecord::lines.
  uint8_t line_count;
  uint8_t sectors;
  uint8_t packets;  ///< The packets that a store or an atomic sends to L2.
};

/// One warp's execution as the model sees it: its stages and its memory requests, in order.
struct WarpTrace {
  std::vector<Stage> stages;
  std::vector<Request> requests;
};

/// Sorts a warp's instructions into stages. Between two jumps, each instruction is placed as early
/// as its operands allow, because ptxas hoists loads above the uses of earlier loads.
class StageBuilder {
 public:
  /// `most_loaded_words` is the number of registers that loads in flight may occupy.
  StageBuilder(const MachineCode& code, const arch::Constants& constants, int most_loaded_words);

  void place(const sim::Op& op, const MachineOp& sass);
  /// Ends a basic block, so that no later instruction is placed before this point. A taken branch
  /// costs the full branch latency, and any other half of it.
  void jump(bool is_taken);
  void end_at_barrier();
  void commit_copies() { committed_.push_back(last_load_); }
  /// Waits for all groups of asynchronous copies except the latest `groups_left`.
  void await_copies(size_t groups_left);

  // These functions refer to the instruction that was placed last.
  uint32_t stage_index() const { return placed_.stage; }
  Stage& stage() { return trace_.stages[placed_.stage]; }
  void finishes_after(float latency);
  void loads(uint32_t words);
  void stores(bool is_shared) { (is_shared ? shared_store_ : global_store_) = placed_; }

  WarpTrace& trace() { return trace_; }
  const WarpTrace& trace() const { return trace_; }

 private:
  /// A point in a warp's execution: a stage, and a number of cycles since its start.
  struct Moment {
    uint32_t stage = 0;
    float time = 0;
    auto operator<=>(const Moment&) const = default;
  };
  struct Value {
    Moment ready;
    bool is_loading = false;  ///< Whether a load in stage `ready.stage` produces the value.
  };

  void open_stage();

  float branch_latency_;
  float guard_latency_;
  int most_loaded_words_;
  WarpTrace trace_;
  std::vector<Value> values_;  ///< Indexed by register.
  Moment floor_;               ///< The moment after the last jump. Nothing is placed earlier.
  Moment latest_;              ///< The latest moment at which an instruction was placed.
  Moment placed_;
  const MachineOp* placed_op_ = nullptr;
  Moment shared_store_;
  Moment global_store_;
  Moment next_access_;
  uint32_t arrived_ = 0;    ///< The number of stages whose loads were awaited before the last jump.
  uint32_t last_load_ = 0;  ///< One past the index of the last stage that has a load.
  std::vector<uint32_t> committed_;
};

}  // namespace warpscope::model
