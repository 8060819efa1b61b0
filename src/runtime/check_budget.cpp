#include "runtime/check_budget.h"

#include <algorithm>

namespace warpscope::runtime {
namespace {

// All work is in the units of sim::Checker::work.

/// With --check, a kernel that is launched over and over gets a smaller sample after this much.
constexpr uint64_t work_for_a_kernel = instructions_for_a_quick_check;
constexpr uint64_t work_for_a_repeat = 600'000;
constexpr uint64_t probes_for_a_kernel = 10'000'000;

/// Without --check, all launches of a program share this much.
constexpr uint64_t work_for_a_program = 48'000'000;
/// Repeated launches leave this much to kernels that have yet to come.
constexpr uint64_t work_kept_for_new_kernels = work_for_a_program / 4;
constexpr uint64_t least_work_for_a_launch = 20'000;

constexpr uint64_t work_of_a_setup = 3'000;
constexpr uint64_t bytes_searched_for_a_unit = 128;
constexpr uint64_t instructions_surveyed_for_a_unit = 2;
constexpr uint64_t work_of_a_probed_instruction = 2;

}  // namespace

CheckBudget::Spent CheckBudget::spent_on(const LoadedKernel& kernel) const {
  const auto found = by_kernel_.find(&kernel);
  return found == by_kernel_.end() ? Spent() : found->second;
}

uint64_t CheckBudget::left_in_all() const {
  return work_for_a_program - std::min(work_for_a_program, work_in_all_);
}

bool CheckBudget::is_in_full(const LoadedKernel& kernel) const {
  return is_thorough_ && spent_on(kernel).work < work_for_a_kernel;
}

std::optional<CheckOptions> CheckBudget::options_for(const LoadedKernel& kernel,
                                                     bool is_cooperative) const {
  if (is_in_full(kernel)) return CheckOptions{.most_instructions = instructions_for_a_quick_check};
  if (is_thorough_) {
    const uint64_t surveyed = std::min(default_search_instructions, spent_on(kernel).surveyed);
    return CheckOptions{.most_instructions = work_for_a_repeat,
                        .search_instructions = default_search_instructions - surveyed,
                        .work_limit = is_cooperative ? work_for_a_repeat : UINT64_MAX};
  }
  const uint64_t left = left_in_all();
  const uint64_t share =
      has_checked(kernel) ? (left - std::min(left, work_kept_for_new_kernels)) / 4 : left / 2;
  if (share < least_work_for_a_launch) return std::nullopt;
  return CheckOptions{.most_instructions = share * 2 / 3,
                      .search_instructions = share * 2 / 3 * instructions_surveyed_for_a_unit,
                      .work_limit = share,
                      .code = Output::optimised_ptx,
                      .names_shared_elements = false};
}

uint64_t CheckBudget::bytes_to_search() const {
  return is_thorough_ ? UINT64_MAX : left_in_all() / 4 * bytes_searched_for_a_unit;
}

uint64_t CheckBudget::instructions_to_probe(const LoadedKernel& kernel) const {
  return is_thorough_ ? probes_for_a_kernel - std::min(probes_for_a_kernel, spent_on(kernel).probed)
                      : left_in_all() / 8 / work_of_a_probed_instruction;
}

void CheckBudget::charge_setup(uint64_t bytes_searched) {
  work_in_all_ += work_of_a_setup + bytes_searched / bytes_searched_for_a_unit;
}

void CheckBudget::charge(const LoadedKernel& kernel, const CheckResult& check_result) {
  Spent& spent = by_kernel_[&kernel];
  spent.work += check_result.work;
  spent.surveyed += check_result.search_instructions;
  work_in_all_ +=
      check_result.work + check_result.search_instructions / instructions_surveyed_for_a_unit;
}

void CheckBudget::charge_probe(const LoadedKernel& kernel, uint64_t instructions) {
  by_kernel_[&kernel].probed += work_of_a_setup + instructions;
  work_in_all_ += work_of_a_setup + work_of_a_probed_instruction * instructions;
}

bool CheckBudget::take_debug_build(uint32_t unit) {
  if (!debug_unit_) {
    debug_unit_ = unit;
    work_in_all_ += work_for_a_program / 4;
  }
  return debug_unit_ == unit;
}

}  // namespace warpscope::runtime
