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

/// An access site: one instruction together with one allocation, or local memory, that it accesses.
/// The cache models work out their rates for each site.
struct Site {
  uint32_t pc;
  uint32_t region;
  sim::Role role;
  bool is_cached;  ///< Whether L1 caches these accesses.

  bool is_local() const { return region == sim::local_region; }
};

/// A rectangular range of blocks within a launch's grid.
struct GridPart {
  Dim3 origin{0, 0, 0};
  Dim3 size;

  Dim3 index_in_grid(Dim3 index) const {
    return {origin.x + index.x, origin.y + index.y, origin.z + index.z};
  }
};

/// The launch that is being predicted, and the data that all of its sampled blocks share.
struct SampledLaunch {
  const sim::DeviceLaunch& launch;
  const sim::GlobalMemory& memory;
  const arch::GpuProfile& gpu;
  arch::Constants constants;
  MachineCode code;
  int registers;
  GridPart part;  ///< The blocks that are modelled. A sample's index is relative to their origin.
  std::vector<Site> sites;
  /// Maps an instruction and a region to an index into `sites`.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> site_numbers;
};

/// Everything that the model recorded while one sampled block ran: the stages and memory requests
/// of its warps, and totals for each site and instruction.
struct BlockRecord {
  struct AtSite {
    std::vector<uint64_t> first_addresses;  ///< The addresses of the first few requests of `warp`.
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
  /// For each place in L2 that serves one atomic at a time, the cycles for which this block
  /// occupies it.
  std::unordered_map<uint64_t, float> atomic_cycles;
  double progress = 1;  ///< The fraction of the block's execution that this record covers.
  uint64_t effort = 0;  ///< The cost of sampling: warp instructions plus cache lines touched.
};

/// Runs each ready warp for a short turn, so that all warps advance at about the same rate.
void advance_all_warps(sim::Block& block, sim::GlobalMemory& memory, const sim::Outputs& outputs);

/// Runs one block in the emulator, on its own copy of global memory, and observes it to build a
/// BlockRecord.
class BlockSample final : sim::Observer {
 public:
  BlockSample(SampledLaunch& sampled, Dim3 index);

  /// Continues until the block finishes, or until its total effort reaches about `effort`.
  void run(uint64_t effort, const std::stop_token& stop);
  bool has_finished() const { return block_.has_finished(); }
  uint64_t effort() const { return counters_.instructions + record_.lines.size(); }
  /// Estimates the fraction of its instructions that the block has executed, from the counters of
  /// the loops that it is in. Returns nothing if those counters give no estimate.
  std::optional<double> progress() const;
  BlockRecord take();

 private:
  /// Follows one warp's counter in one loop, to estimate how much of the loop remains.
  struct LoopCount {
    int64_t gap = 0;  ///< The difference between the two values that the loop's condition compares.
    int64_t step = 0;
    uint64_t executed = 0;
    double instructions_left = -1;
  };
  struct WarpState {
    StageBuilder stages;
    std::vector<LoopCount> loops;
    uint32_t rounds = 0;
  };
  /// The lanes and relative addresses of an access, with the wavefronts that it took.
  struct Pattern {
    sim::Row offsets{};
    LaneMask lanes = 0;
    int wavefronts = 0;
  };

  bool observes_instructions() const override { return true; }
  void on_instruction(const sim::Context& context, const sim::Op& op, LaneMask lanes,
                      LaneMask taken) override;
  void on_memory_access(const sim::Context& context, const sim::Op& op,
                        const sim::MemoryAccess& access) override;
  void on_local_access(const sim::Context& context, const sim::Op& op,
                       const sim::MemoryAccess& access) override;
  void on_texture_read(const sim::Context& context, const sim::Op& op,
                       const arch::WarpAccess& warp_access) override;
  void on_async_commit(const sim::Context& context, const sim::Op& op, LaneMask lanes) override;
  void on_async_wait(const sim::Context& context, const sim::Op& op, LaneMask lanes,
                     uint32_t groups_left) override;
  void on_barrier_complete(const sim::Block& block, uint32_t number, bool is_for_all) override;

  void count_loop(const sim::Context& context, const sim::Op& op, LaneMask lanes);
  void read_constant(const sim::Context& context, const sim::Op& op, LaneMask lanes);
  /// Returns the wavefronts that an access takes in the banks, which L1 and shared memory share.
  int wavefronts_of(const sim::Op& op, const sim::MemoryAccess& access, uint32_t width);
  void access_shared(StageBuilder& stages, const sim::Op& op, const sim::MemoryAccess& access);
  void update_shared(StageBuilder& stages, const sim::Op& op, const sim::MemoryAccess& access);
  /// Records a global atomic, and returns the number of packets that it sends to L2.
  uint32_t update_global(const sim::Op& op, const arch::WarpAccess& warp_access);
  void request(uint32_t warp, const sim::Op& op, const arch::WarpAccess& warp_access,
               int wavefronts);
  void occupy_banks(StageBuilder& stages, const sim::Op& op, double wavefronts);
  uint32_t site_of(const sim::Op& op, uint32_t region);

  SampledLaunch& sampled_;
  sim::GlobalMemory memory_;
  sim::Block block_;
  sim::Counters counters_;
  std::vector<WarpState> warps_;
  /// Each instruction's last access, which its next one often repeats.
  std::vector<Pattern> patterns_;
  sim::Row last_updated_{};  ///< The addresses of the last atomic in shared memory.
  BlockRecord record_;
};

}  // namespace warpscope::model
