#pragma once

#include <array>
#include <vector>

#include "sim/context.h"

/// Which bits of registers and memory are undefined, and how instructions pass them on.
namespace warpscope::sim {

/// The undefined part of one value.
struct Undefined {
  uint64_t bits = 0;
  /// The number of an UndefinedOrigin, or 0 if nothing has ever written the value.
  uint16_t origin = 0;

  explicit operator bool() const { return bits != 0; }
};

/// The undefined bits of one warp's registers, or of its predicates.
class UndefinedRows {
 public:
  /// Marks `count` rows of `lanes` as never written.
  void open(uint32_t first, uint32_t count, LaneMask lanes);
  LaneMask lanes_of(uint32_t row) const { return undefined_[row]; }
  void define(uint32_t row, LaneMask lanes) { undefined_[row] &= ~lanes; }
  Undefined get(uint32_t row, int lane) const;
  /// Only the low 32 bits of `value` count.
  void set(uint32_t row, int lane, Undefined value);

 private:
  struct Detail {
    LaneMask written = 0;
    std::array<uint32_t, warp_size> bits;
    std::array<uint16_t, warp_size> origins;
  };

  std::vector<LaneMask> undefined_;  ///< Kept apart from the details, which are rarely needed.
  std::vector<Detail> details_;
};

/// The undefined bits of shared memory, or of a warp's local memory. A value has at most 8 bytes.
class UndefinedBytes {
 public:
  /// Marks `count` bytes as never written.
  void open(size_t first, size_t count);
  Undefined get(size_t at, uint32_t bytes) const;
  void set(size_t at, uint32_t bytes, Undefined value);

 private:
  std::vector<uint8_t> bits_;
  std::vector<uint16_t> origins_;
};

/// How one instruction passes undefined bits on.
class BitRule {
 public:
  explicit BitRule(const Op& op);

  /// Returns the undefined bits of `lane`'s first result, given those of its sources. Returns
  /// nothing if the instruction computes, rather than only moving, masking or choosing bits.
  std::optional<uint64_t> apply(const Context& context, const Op& op, int lane,
                                std::span<const Undefined> sources) const;
  /// Whether the instruction's result is a floating-point number.
  bool gives_real() const { return gives_real_; }

 private:
  BitFlow flow_ = BitFlow::compute;
  bool gives_real_ = false;
  int width_ = 0;  ///< The width of the result, in bits.
  ptx::Type source_type_ = ptx::Type::b32;
};

}  // namespace warpscope::sim
