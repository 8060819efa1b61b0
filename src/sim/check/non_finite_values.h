#pragma once

#include <set>

#include "sim/check/undefined_values.h"

namespace warpscope::sim {

/// Notices where arithmetic makes an infinity or a NaN from finite values, and has UndefinedValues
/// follow the value for as long as it is not finite. An infinity that the program itself names, or
/// that was in its input, counts as *meant*, and so does everything that is computed from it.
class NonFiniteValues {
 public:
  /// `program` and `follower` must outlive it. Functions such as logf return their infinities and
  /// NaNs as constants, so such a constant counts as newly made on `math_lines`, which call them.
  NonFiniteValues(const Program& program, std::set<int> math_lines, UndefinedValues& follower);

  void start_block() { warps_.fill({}); }
  /// Must be called for each instruction before `follower` hears of the instruction.
  void on_instruction(const Context& context, const Op& op, LaneMask taken) {
    if (warps_[context.warp_index].latest != nullptr) examine_result(context);
    if (kinds_[op.pc].is_relevant && taken != 0) examine_operands(context, op, taken);
  }

 private:
  struct OpKind {
    bool is_relevant = false;
    bool only_copies = false;
    bool gives_real = false;
    uint8_t operands = 0;
    ptx::Type operand_type = ptx::Type::f32;
    ptx::Type result_type = ptx::Type::f32;
  };
  /// An observer hears of an instruction before it runs, so its result is examined at the next one.
  struct WarpState {
    const Op* latest = nullptr;
    uint32_t result_row = 0;
    int line = 0;
    LaneMask finite = 0;    ///< The lanes whose operands were all finite.
    LaneMask followed = 0;  ///< The lanes with an operand that is being followed.
    LaneMask meant = 0;     ///< On a math line, the lanes that have met a value that is meant.
  };

  void examine_operands(const Context& context, const Op& op, LaneMask taken);
  void examine_result(const Context& context);

  std::set<int> math_lines_;
  UndefinedValues& follower_;
  std::vector<OpKind> kinds_;  ///< By pc.
  std::array<WarpState, 32> warps_;
};

}  // namespace warpscope::sim
