#pragma once

#include <map>

#include "analysis/check/check.h"

namespace warpscope::runtime {

struct LoadedKernel;

/// Shares out the time for checking among a program's launches. It counts work and not seconds, so
/// that every run of a program checks the same blocks and reports the same findings.
///
/// With --check, each kernel has a budget of its own, and every launch gets at least a small
/// sample. Without, all launches share about a second.
class CheckBudget {
 public:
  explicit CheckBudget(bool is_thorough) : is_thorough_(is_thorough) {}

  /// The options for checking the next launch of `kernel`, or nothing if it must go unchecked.
  std::optional<CheckOptions> options_for(const LoadedKernel& kernel, bool is_cooperative) const;
  /// The most bytes that may be searched for pointers before such a check.
  uint64_t bytes_to_search() const;
  /// The instructions that the search for elements without threads may execute for that launch.
  uint64_t instructions_to_probe(const LoadedKernel& kernel) const;
  /// Whether the next check is the same as that of `warpscope check` in the window.
  bool is_in_full(const LoadedKernel& kernel) const;

  bool has_checked(const LoadedKernel& kernel) const { return by_kernel_.contains(&kernel); }

  void charge_setup(uint64_t bytes_searched);
  void charge(const LoadedKernel& kernel, const CheckResult& check_result);
  void charge_probe(const LoadedKernel& kernel, uint64_t instructions);
  /// Without --check, the time allows for one -G build. Returns whether `unit` may have it.
  bool take_debug_build(uint32_t unit);

 private:
  struct Spent {
    uint64_t work = 0;
    uint64_t surveyed = 0;
    uint64_t probed = 0;
  };

  Spent spent_on(const LoadedKernel& kernel) const;
  uint64_t left_in_all() const;

  bool is_thorough_;
  std::map<const LoadedKernel*, Spent> by_kernel_;
  uint64_t work_in_all_ = 0;
  std::optional<uint32_t> debug_unit_;
};

}  // namespace warpscope::runtime
