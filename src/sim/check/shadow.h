#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "sim/check/happens_before.h"
#include "sim/check/per_block_state.h"

namespace warpscope::sim {

// clang-format off
enum class MarkKind : uint8_t {
  read, volatile_read, atomic_read,
  write, volatile_write, atomic_write,
  async_write,  ///< An asynchronous write that has not completed.
};
// clang-format on

constexpr bool is_write(MarkKind kind) { return kind >= MarkKind::write; }

/// Records what one thread did, and when. The thread's block follows from the timestamp.
struct Mark {
  Timestamp stamp = 0;
  uint32_t step = 0;  ///< How many instructions the thread's warp had executed.
  int line = 0;
  uint16_t thread = 0;
  MarkKind kind = MarkKind::read;
  bool is_block_scoped = false;
};

struct LastWrite {
  Mark mark;
  uint32_t value = 0;
  bool has_several_writers = false;  ///< Several threads wrote this same value, in no order.
};

/// Many reads, or many atomics, can touch one cell without racing. Only two are remembered: the
/// latest, and the one whose thread is furthest from the latest one's. An access that races with
/// any of them nearly always races with one of these two.
using RecentAccesses = std::array<Mark, 2>;

/// The accesses that are remembered for 512 bytes of memory. A cell covers a word until a narrower
/// access comes. Each list stays empty until it is first needed.
struct ShadowPage {
  static constexpr uint32_t bytes = 512;

  uint32_t cell_shift = 2;
  std::vector<LastWrite> writes;
  std::vector<RecentAccesses> reads;
  std::vector<RecentAccesses> atomics;
  std::vector<RecentAccesses> block_atomics;  ///< The block-scoped ones among `atomics`.

  uint32_t cell_of(uint64_t address) const { return address % bytes >> cell_shift; }
  /// Makes the cells at most `width` bytes wide.
  void narrow_to(uint32_t width);

  template <class Cell>
  Cell& at(std::vector<Cell>& cells, uint32_t cell) {
    if (cells.empty()) cells.resize(bytes >> cell_shift);
    return cells[cell];
  }
};

/// The shadow memory, which remembers recent accesses for each cell of shared and global memory.
/// Shared memory has the addresses below those of all buffers.
class Shadow {
 public:
  explicit Shadow(uint64_t shared_bytes) : shared_(shared_bytes / ShadowPage::bytes + 1) {}

  /// Gives each slot shared memory of its own.
  void switch_block(size_t slot) {
    const size_t pages = shared_.size();
    per_block_.switch_to(slot, shared_);
    shared_.resize(pages);
  }

  ShadowPage& page_of(uint64_t address) {
    const uint64_t number = address / ShadowPage::bytes;
    if (number < shared_.size()) return shared_[number];
    if (number != latest_number_) {
      ++lookups_;
      latest_number_ = number;
      latest_ = &global_[number];
    }
    return *latest_;
  }

  /// See Checker::work. Scattered accesses miss the processor's caches, and fill new pages.
  uint64_t work() const { return 24 * lookups_ + 256 * global_.size(); }
  /// The estimate assumes pages that are both read and written, with words as cells.
  uint64_t estimated_bytes() const {
    return global_.size() * (ShadowPage::bytes / 4) * (sizeof(LastWrite) + sizeof(RecentAccesses));
  }

 private:
  std::vector<ShadowPage> shared_;
  PerBlockState<std::vector<ShadowPage>> per_block_;
  std::unordered_map<uint64_t, ShadowPage> global_;
  uint64_t lookups_ = 0;
  uint64_t latest_number_ = 0;
  ShadowPage* latest_ = nullptr;
};

}  // namespace warpscope::sim
