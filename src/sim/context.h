#pragma once

#include <string>

#include "arch/finding.h"
#include "arch/warp_access.h"
#include "sim/counters.h"
#include "sim/device_launch.h"
#include "sim/memory.h"
#include "sim/warp.h"

namespace warpscope::sim {

/// One memory instruction of one warp. Global addresses are generic, and others count from 0.
struct Request {
  Channel channel = Channel::global_load;
  arch::WarpAccess access;

  bool operator==(const Request&) const = default;
};

/// Which buffers were read and written.
struct BufferUse {
  static constexpr uint8_t read = 1;
  static constexpr uint8_t written = 2;

  /// Indexed from the memory's first region, and only as long as needed.
  std::vector<uint8_t> by_buffer;

  void note(size_t buffer, uint8_t use) {
    if (buffer >= by_buffer.size()) by_buffer.resize(buffer + 1);
    by_buffer[buffer] |= use;
  }
};

class AsyncOperations;
class Observer;

constexpr size_t most_printed_bytes = 1 << 20;

/// What a block of a cooperative launch does at grid.sync().
enum class GridSync : uint8_t {
  ends_block,  ///< The other blocks do not run, so the block cannot get any further.
  spins,       ///< All blocks take turns, so the block waits in the kernel's own loop.
  pauses,      ///< The block waits until the caller calls Block::leave_grid_barrier.
};

/// Where a run reports what it does.
struct Outputs {
  Counters* counters = nullptr;  ///< Never null while a warp runs.
  BufferUse* buffers = nullptr;
  Request* request = nullptr;  ///< Receives the latest memory request; set only while tracing.
  Observer* observer = nullptr;
  std::string* printed = nullptr;  ///< Receives what printf writes, up to most_printed_bytes.
  GridSync grid_sync = GridSync::ends_block;
};

/// All that an instruction's handler can reach: the registers of the running path's frame, the
/// memories, and the outputs. Block makes a new context whenever another path runs.
struct Context {
  std::array<const Row*, 3> sources;  ///< The first row of each Bank.
  std::array<Row*, 3> destinations;
  LaneMask* predicates;

  const DeviceLaunch& launch;
  GlobalMemory& global;
  std::span<uint8_t> shared;
  AsyncOperations& async;
  Warp& warp;
  const Path& path;
  uint32_t first_local_byte;
  uint32_t local_end;
  Outputs outputs;
  arch::CoalescingRule coalescing;
  arch::BankRule banks;
  Dim3 block_index;
  uint32_t warp_index;

  LaneMask participants = 0;  ///< The lanes that take part in a shuffle or vote.
  uint32_t votes = 0;         ///< At a voting barrier, the threads that voted yes.
  uint32_t voters = 0;        ///< At a voting barrier, all threads that came.

  const Row* rows(Ref ref) const { return sources[static_cast<size_t>(ref.bank)] + ref.slot; }
  Row* rows_to_write(Ref ref) const {
    return destinations[static_cast<size_t>(ref.bank)] + ref.slot;
  }
  LaneMask predicate(Ref ref) const {
    return ref.negated ? ~predicates[ref.slot] : predicates[ref.slot];
  }
  void set_predicate(Ref ref, LaneMask value, LaneMask lanes) const {
    predicates[ref.slot] = (predicates[ref.slot] & ~lanes) | (value & lanes);
  }

  /// One lane of any operand, as wide as its register.
  uint64_t value(Ref ref, int lane) const {
    if (ref.bank == Bank::predicates) return has_lane(predicate(ref), lane) ? 1 : 0;
    const Row* const row = rows(ref);
    return row[0].word[lane] | (ref.wide ? uint64_t{row[1].word[lane]} << 32 : 0);
  }
  void set_value(Ref ref, int lane, uint64_t bits) const {
    if (ref.bank == Bank::predicates)
      return set_predicate(ref, bits != 0 ? all_lanes : 0, lane_bit(lane));
    Row* const row = rows_to_write(ref);
    row[0].word[lane] = static_cast<uint32_t>(bits);
    if (ref.wide) row[1].word[lane] = static_cast<uint32_t>(bits >> 32);
  }

  /// The line in the user's file. Inside a header's function, it is the line of the call.
  int line_of(const Op& op) const;
  /// A finding whose text is "Line 12: thread (3, 1) of block (0, 0) " followed by `description`.
  Finding finding(FindingKind kind, const Op& op, int lane, const Message& description) const;
  /// Fails for what the emulator can do only within a whole program.
  [[noreturn]] void refuse_alone(const Op& op, const Message& feature) const;
  /// Stops the kernel by throwing a Fault with the result of finding().
  [[noreturn]] void fault(FindingKind kind, const Op& op, int lane,
                          const Message& description) const;
};

/// The low `bytes` of `bits`, extended with their sign or with zeros.
constexpr uint64_t extend(uint64_t bits, int bytes, bool is_signed) {
  const int unused = 64 - 8 * bytes;
  return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused)
                   : bits << unused >> unused;
}

}  // namespace warpscope::sim
