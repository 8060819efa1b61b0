#pragma once

#include <functional>
#include <map>
#include <set>

#include "sim/check/undefined_bits.h"
#include "sim/check/violation.h"
#include "sim/ops/access.h"

namespace warpscope::sim {

/// Follows values that nothing has set through registers, calls, shuffles, and
/// memory. Copying one or computing with it is harmless, until the result is used. An infinity or
/// NaN that NonFiniteValues has seen arise travels in the same way, and only storing it counts as a
/// use.
class UndefinedValues {
 public:
  /// `copied_to` is the global address of a member that is stored by itself, and unchanged.
  using Report = std::function<void(const Context&, const Op&, int lane, const UndefinedOrigin&,
                                    UndefinedUse, std::optional<uint64_t> copied_to)>;

  /// `launch` must outlive this object.
  UndefinedValues(const DeviceLaunch& launch, Report report);

  void start_block();
  /// See PerBlockState.
  void switch_block(size_t slot);
  void on_instruction(const Context& context, const Op& op, LaneMask lanes, LaneMask taken);
  void on_memory_access(const Context& context, const Op& op, const MemoryAccess& access);
  void on_warp_sync(const Context& context, const Op& op, LaneMask lanes);
  void on_printf_read(const Context& context, const Op& op, int lane, uint32_t offset,
                      uint32_t bytes);

  /// The lanes in which an operand of the running instruction is being followed.
  LaneMask followed_lanes(const Context& context, Ref operand);
  /// Starts to follow the register at `row` of a warp, which `line` has made infinite or NaN.
  void follow_not_finite(uint32_t warp, uint32_t row, bool is_wide, LaneMask lanes, int line);
  /// Stops following that register, unless it is also undefined.
  void forget_not_finite(uint32_t warp, uint32_t row, bool is_wide, LaneMask lanes);

  /// Whether some instruction of `line` has had an undefined operand.
  bool has_reached(int line) const;
  /// Whether the unset shared memory that `line` has read was used, and not only copied.
  bool uses_shared_read(int line) const { return used_shared_reads_.contains(line); }

 private:
  struct WarpState {
    UndefinedRows registers;
    UndefinedRows predicates;
    UndefinedBytes local;
    std::array<Undefined, warp_size> offered;
  };
  /// The registers of the running frame.
  class Operands;

  void open_frame(WarpState& warp, const Frame& frame) const;
  void call(const Context& context, const Op& op, LaneMask lanes);
  void follow_global(const Context& context, const Op& op, const MemoryAccess& access);
  void define_results(const Context& context, const Op& op, LaneMask lanes);
  void leave(const Context& context, LaneMask lanes);
  void compute(const Context& context, const Op& op, LaneMask lanes);
  void multiply_matrices(const Context& context, const Op& op);
  void use(const Context& context, const Op& op, int lane, Undefined value, UndefinedUse how);
  void use_operand(const Context& context, const Op& op, Ref operand, LaneMask lanes,
                   UndefinedUse how);
  Undefined load_local(const Context& context, int lane, uint32_t offset, uint32_t bytes);
  /// The result of computing with `value`, in which all bits are undefined.
  Undefined computed(const Context& context, const Op& op, Undefined value);
  uint16_t number_of(const UndefinedOrigin& origin);
  bool is_not_finite(Undefined value) const {
    return origins_[value.origin].kind == UndefinedOrigin::Kind::not_finite;
  }

  const DeviceLaunch& launch_;
  Report report_;
  std::vector<WarpState> warps_;
  std::vector<BitRule> rules_;  ///< By pc.
  UndefinedBytes shared_;
  PerBlockState<std::vector<WarpState>> warps_by_block_;
  PerBlockState<UndefinedBytes> shared_by_block_;
  /// The bytes that the kernel has stored in each partly unwritten buffer, by region.
  std::map<uint32_t, ByteSet> stored_;
  std::vector<UndefinedOrigin> origins_{UndefinedOrigin{}};
  std::map<UndefinedOrigin, uint16_t> numbers_{{UndefinedOrigin{}, 0}};
  /// The key is a routine and a byte of its frame.
  std::unordered_map<uint64_t, uint16_t> local_origins_;
  /// The source variable that each register holds, by routine and row.
  std::map<std::pair<uint32_t, uint32_t>, const ptx::SourceVariable*> variables_;
  std::vector<bool> reached_;  ///< Whether an instruction has had an undefined operand, by pc.
  std::set<int> used_shared_reads_;
};

}  // namespace warpscope::sim
