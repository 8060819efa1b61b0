#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "sim/block_group.h"
#include "sim/device.h"
#include "sim/write_ownership.h"

namespace warpscope::sim {

/// How freely a GridRunner may spread the groups over the cores.
enum class BlockOrder : uint8_t {
  independent,  ///< The caller knows that no block touches what another writes.
  checked,      ///< run() throws BlocksOverlap if a block touches what another writes.
  one_by_one,
  any,  ///< As on a GPU: where blocks race, the result may differ from run to run.
};

/// Runs the groups of blocks of one launch, on all cores unless their order could change the
/// result.
class GridRunner {
 public:
  /// Replaces `blocks` with the indices of the blocks in group `number`.
  using GroupAt = std::function<void(uint64_t number, std::vector<Dim3>& blocks)>;

  /// `launch` and `device` must outlive the runner, and the device's buffers must all have data.
  /// Unless the order is one_by_one, the device's observers are called from several threads.
  GridRunner(const DeviceLaunch& launch, Device& device, BlockOrder order);

  /// Runs `count` blocks; `block_at(i)` gives the linear index of the i-th. A cooperative launch
  /// runs whole at the first call, with its blocks taking turns.
  void run(uint64_t count, const std::function<uint64_t(uint64_t)>& block_at,
           const std::stop_token& stop);
  /// Runs `count` groups. Each group runs on one core, with its blocks taking turns.
  void run_groups(uint64_t count, const GroupAt& group_at, const std::stop_token& stop);

  /// Totals of all blocks run so far.
  Counters counters() const;
  BufferUse buffer_use() const;
  /// What printf has written so far.
  const std::string& printed() const { return printed_; }

 private:
  struct alignas(64) Worker final : Observer {
    Worker(GridRunner& owner, ObserverList of_device)
        : runner(&owner), group(owner.launch_), observers(std::move(of_device)) {}
    void on_memory_access(const Context& context, const Op& op,
                          const MemoryAccess& access) override;

    GridRunner* runner;
    BlockGroup group;
    std::vector<Dim3> indices;
    Counters counters;
    BufferUse buffers;
    ObserverList observers;  ///< The device's observers, and this worker if it claims its writes.
  };

  void run_group(Worker& worker, const GroupAt& group_at, uint64_t number,
                 const std::stop_token& stop);

  const DeviceLaunch& launch_;
  GlobalMemory& global_;
  BlockOrder order_;
  std::optional<WriteOwnership> ownership_;
  std::string printed_;  ///< A kernel that prints has only one worker, so this needs no lock.
  std::vector<Worker> workers_;
  bool has_started_ = false;
};

}  // namespace warpscope::sim
