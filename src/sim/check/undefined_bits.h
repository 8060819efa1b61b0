#pragma once

#include <array>
#include <vector>

#include "sim/context.h"

/// Which bits of registers and memory are undefined, and how instructions pass them on.
namespace warpscope::sim {

/// The undefined part of one value.
struct Undefined {
  uint64_t bits = 0;
  uint16_t origin = 0;  ///< 0 where nothing has written it; otherwise the user's own number

  explicit operator bool() const { return bits != 0; }
};

/// Beside one warp's rows, or its predicates.
class UndefinedRows {
 public:
  /// Nothing has written `count` rows of `lanes`.
  void open(uint32_t first, uint32_t count, LaneMask lanes);
  LaneMask lanes_of(uint32_t row) const { return undefined_[row]; }
  void define(uint32_t row, LaneMask lanes) { undefined_[row] &= ~lanes; }
  Undefined get(uint32_t row, int lane) const;
  /// Takes the low 32 bits.
  void set(uint32_t row, int lane, Undefined value);

 private:
  struct Detail {
    LaneMask written = 0;
    std::array<uint32_t, warp_size> bits;
    std::array<uint16_t, warp_size> origins;
  };

  std::vector<LaneMask> undefined_;  ///< apart from the details, which are rarely needed
  std::vector<Detail> details_;
};

/// Beside shared memory, or a warp's local memory. A value has at most 8 bytes.
class UndefinedBytes {
 public:
  /// Nothing has written these.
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

  /// For an instruction that only moves, masks or chooses bits: the undefined ones of `lane`'s
  /// first result, given those of its sources. Nothing for one that computes.
  std::optional<uint64_t> apply(const Context& context, const Op& op, int lane,
                                std::span<const Undefined> sources) const;
  /// Whether its result is a floating-point number.
  bool gives_real() const { return gives_real_; }

 private:
  BitFlow flow_ = BitFlow::compute;
  bool gives_real_ = false;
  int width_ = 0;  ///< of the result, in bits
  ptx::Type source_type_ = ptx::Type::b32;
};

}  // namespace warpscope::sim
