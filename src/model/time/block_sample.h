#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <unordered_map>

#include "model/time/access_costs.h"
#include "model/time/warp_trace.h"
#include "sim/block.h"
#include "sim/observer.h"

namespace warpscope::model {

/// One instruction's accesses to one allocation, or to local memory.
struct Site {
  uint32_t pc;
  uint32_t region;
  sim::Role role;
  bool is_cached;  ///< in L1

  bool is_local() const { return region == sim::local_region; }
};

/// A box of blocks within a launch's grid.
struct GridPart {
  Dim3 origin{0, 0, 0};
  Dim3 size;

  Dim3 index_in_grid(Dim3 index) const {
    return {origin.x + index.x, origin.y + index.y, origin.z + index.z};
  }
};

/// What all sampled blocks of a launch have in common.
struct SampledLaunch {
  const sim::DeviceLaunch& launch;
  const sim::GlobalMemory& memory;
  const arch::GpuProfile& gpu;
  arch::Constants constants;
  MachineCode code;
  int registers;
  GridPart part;  ///< The blocks that are modelled. A sample's index counts from its origin.
  std::vector<Site> sites;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> site_numbers;  ///< by instruction and region
};

/// What a block has done.
struct BlockRecord {
  struct AtSite {
    std::vector<uint64_t> first_addresses;  ///< of the first few requests of one warp
    uint32_t warp = 0;
    double bytes = 0;
  };
  struct AtInstruction {
    float executions = 0;
    double lanes = 0;
    float l1_cycles = 0;
    float conflict_cycles = 0;
    float constant_cycles = 0;
    bool is_shared = false;
  };

  Dim3 index;
  std::vector<WarpTrace> warps;
  std::vector<LineTouch> lines;
  std::vector<AtSite> sites;
  std::vector<AtInstruction> instructions;
  /// For how many cycles its atomics hold each place in L2 that serves one at a time.
  std::unordered_map<uint64_t, float> atomic_cycles;
  double progress = 1;  ///< the share of the block that all this is
  uint64_t effort = 0;  ///< instructions and lines
};

/// Gives each warp that is ready a short turn, so that all warps come about equally far.
void advance_all_warps(sim::Block& block, sim::GlobalMemory& memory, const sim::Outputs& outputs);

/// Runs one block in the emulator, with a memory of its own, and records it.
class BlockSample final : sim::Observer {
 public:
  BlockSample(SampledLaunch& sampled, Dim3 index);

  /// Goes on to the end, or until about `effort` has been spent in all.
  void run(uint64_t effort, const std::stop_token& stop);
  bool has_finished() const { return block_.has_finished(); }
  uint64_t effort() const { return counters_.instructions + record_.lines.size(); }
  /// The share of its instructions that it has executed, by the counters of the loops that it is
  /// in. Nothing if those do not tell.
  std::optional<double> progress() const;
  BlockRecord take();

 private:
  struct LoopCount {
    int64_t gap = 0;  ///< between the two numbers that its test compares
    int64_t step = 0;
    uint64_t executed = 0;
    double instructions_left = -1;
  };
  struct WarpState {
    StageBuilder stages;
    std::vector<LoopCount> loops;
    uint32_t rounds = 0;
  };
  struct Pattern {
    sim::Row offsets{};
    LaneMask lanes = 0;
    int passes = 0;
  };

  bool observes_instructions() const override { return true; }
  void on_instruction(const sim::Context& context, const sim::Op& op, LaneMask lanes,
                      LaneMask taken) override;
  void on_memory_access(const sim::Context& context, const sim::Op& op,
                        const sim::MemoryAccess& group) override;
  void on_local_access(const sim::Context& context, const sim::Op& op,
                       const sim::MemoryAccess& group) override;
  void on_texture_read(const sim::Context& context, const sim::Op& op,
                       const arch::WarpAccess& access) override;
  void on_async_commit(const sim::Context& context, const sim::Op& op, LaneMask lanes) override;
  void on_async_wait(const sim::Context& context, const sim::Op& op, LaneMask lanes,
                     uint32_t groups_left) override;
  void on_barrier_complete(const sim::Block& block, uint32_t number, bool is_for_all) override;

  void count_loop(const sim::Context& context, const sim::Op& op, LaneMask lanes);
  void read_constant(const sim::Context& context, const sim::Op& op, LaneMask lanes);
  /// The passes through the banks, which L1 shares with shared memory.
  int passes_of(const sim::Op& op, const sim::MemoryAccess& group, uint32_t width);
  void access_shared(StageBuilder& stages, const sim::Op& op, const sim::MemoryAccess& group);
  void update_shared(StageBuilder& stages, const sim::Op& op, const sim::MemoryAccess& group);
  /// Returns the packets that it sends to L2.
  uint32_t update_global(const sim::Op& op, const arch::WarpAccess& access);
  void request(uint32_t warp, const sim::Op& op, const arch::WarpAccess& access, int passes);
  void spend_passes(StageBuilder& stages, const sim::Op& op, double passes);
  uint32_t site_of(const sim::Op& op, uint32_t region);

  SampledLaunch& sampled_;
  sim::GlobalMemory memory_;
  sim::Block block_;
  sim::Counters counters_;
  std::vector<WarpState> warps_;
  std::vector<Pattern>
      patterns_;             ///< by instruction: its last access, which the next often repeats
  sim::Row last_updated_{};  ///< the addresses of the last atomic in shared memory
  BlockRecord record_;
};

}  // namespace warpscope::model
