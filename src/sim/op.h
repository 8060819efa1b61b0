#pragma once

#include <array>

#include "base/lanes.h"
#include "base/small_float.h"
#include "ptx/module.h"
#include "sim/opcode.h"

namespace warpscope::sim {

/// One 32-bit register of a whole warp. A 64-bit register is two rows: low words, then high words.
/// A lane then keeps to its own column, whatever the other lanes of its warp are running.
struct alignas(32) Row {
  std::array<uint32_t, warp_size> word;

  bool operator==(const Row&) const = default;
};

constexpr Row lane_bits = [] {
  Row row{};
  for (int lane = 0; lane < warp_size; ++lane) row.word[lane] = lane_bit(lane);
  return row;
}();

/// The lanes for which `holds(lane)` is true. The loop has no branch, so it vectorises.
template <class Predicate>
LaneMask lanes_where(Predicate holds) {
  LaneMask lanes = 0;
  for (int lane = 0; lane < warp_size; ++lane)
    lanes |= lane_bits.word[lane] & (holds(lane) ? ~0U : 0U);
  return lanes;
}

/// The storage that an operand can be in. Specials are read-only registers such as %tid, and
/// scratch rows.
enum class Bank : uint8_t { registers, constants, specials, predicates };

/// Where an operand lives.
struct Ref {
  uint32_t slot = 0;
  Bank bank = Bank::constants;
  bool negated = false;  ///< The predicate is inverted.
  bool wide = false;     ///< The register has 64 bits.
};

// Fixed slots among the predicates of each frame.
constexpr uint32_t true_predicate = 0;
constexpr uint32_t sink_predicate = 1;
constexpr uint32_t carry_predicate = 2;
constexpr uint32_t first_free_predicate = 3;
// Fixed slots among the specials of each warp.
constexpr uint32_t sink_row = 0;
constexpr uint32_t scratch_row = 2;
constexpr uint32_t first_special_row = 6;

struct Context;
struct Op;
using Handler = void (*)(Context&, const Op&, LaneMask);

/// What the warp does after an instruction. Only `next` is left to the handler alone.
// clang-format off
enum class Flow : uint8_t {
  next, branch, branch_table, call, leave, exit, collective, barrier, barrier_arrive,
};
/// What an instruction does to values, for the code that follows them through a kernel. Code
/// compares roles by their order: `load` and the roles after it access memory.
enum class Role : uint8_t {
  other, system_call, move, select, multiply, add, multiply_add, multiply_matrices, load, store, atomic,
};
/// What an instruction promises about the order of memory accesses.
enum class Ordering : uint8_t {
  none, is_volatile, relaxed, release, asynchronous, whole_warp,
  block_fence, device_fence, warp_barrier,
};
// clang-format on

/// The families of asynchronous operations. Each has its own commit groups; see sim/async.h.
enum class AsyncKind : uint8_t { copy };

/// A decoded instruction, or one piece of it. `opcode` says what it is, and leads to its traits.
/// `run` is its *handler*, which executes it for the active lanes of a warp. The other members are
/// what the decoder has worked out from its modifiers and operands.
struct Op {
  Handler run = nullptr;
  Flow flow = Flow::next;
  Role role = Role::other;
  Ordering ordering = Ordering::none;
  bool starts_basic_block = false;  ///< Lanes on another path may be waiting here.
  uint32_t guard = true_predicate;
  LaneMask guard_flip = 0;

  Opcode opcode = Opcode::unknown;
  uint8_t piece = 0;  ///< Its number among the Ops of one PTX instruction; see Decoder::split_into.
  uint8_t destination_count = 0;
  uint8_t source_count = 0;
  std::array<Ref, 8> destination;
  std::array<Ref, 9> source;

  // In a memory access, source 0 is the address, and `count` elements of `element_bytes` move.
  ptx::Space space = ptx::Space::generic;
  uint8_t element_bytes = 0;
  uint8_t count = 1;
  bool is_signed = false;
  bool in_frame = false;  ///< `offset` counts from the start of the frame's local memory.
  /// False for accesses that cost a GPU no request, such as those of parameters.
  bool counted = true;
  bool acquires = false;  ///< Later accesses see what was published before the flag that was read.
  bool releases = false;  ///< This fence lets a later flag publish the accesses before it.
  bool is_block_scoped = false;  ///< The access is atomic only among the threads of one block.
  bool polls = false;            ///< The access may be how a thread waits for another.
  uint64_t offset = 0;

  // These members serve handlers that wrap another handler.
  Handler inner = nullptr;
  Rounding rounding = Rounding::nearest_even;
  uint8_t mode = 0;  ///< The handler's own flags.

  /// A pc, an index into one of Program's tables, or the handler's own number.
  uint32_t target = 0;
  uint32_t rank = 0;      ///< Of divergent paths, the one with the lowest rank runs first.
  uint32_t loop_end = 0;  ///< For the head of a loop, a rank just past the loop's last.
  uint32_t pc = 0;
  int line = 0;
  const ptx::Instruction* instruction = nullptr;
};

}  // namespace warpscope::sim
