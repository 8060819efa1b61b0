#pragma once

#include <algorithm>
#include <vector>

#include "sim/observer.h"

namespace warpscope::sim {

/// Passes every event on to several observers, in their order.
class ObserverList final : public Observer {
 public:
  void add(Observer& observer) { all_.push_back(&observer); }
  void add_first(Observer& observer) { all_.insert(all_.begin(), &observer); }
  void remove(Observer& observer) { std::erase(all_, &observer); }
  /// What a run should call: the list, its only member, or nothing.
  Observer* entry() { return all_.empty() ? nullptr : all_.size() == 1 ? all_.front() : this; }

  bool observes_instructions() const override {
    return std::ranges::any_of(all_, &Observer::observes_instructions);
  }
  bool on_bad_access(const Context& context, const Op& op, const BadAccess& bad) override {
    bool is_tolerated = false;
    for (Observer* const one : all_)
      is_tolerated = one->on_bad_access(context, op, bad) || is_tolerated;
    return is_tolerated;
  }
  void on_block_begin(const Block& block) override {
    for (Observer* const one : all_) one->on_block_begin(block);
  }
  void on_block_end(const Block& block) override {
    for (Observer* const one : all_) one->on_block_end(block);
  }
  void on_memory_access(const Context& context, const Op& op, const MemoryAccess& access) override {
    for (Observer* const one : all_) one->on_memory_access(context, op, access);
  }
  void on_local_access(const Context& context, const Op& op, const MemoryAccess& access) override {
    for (Observer* const one : all_) one->on_local_access(context, op, access);
  }
  void on_texture_read(const Context& context, const Op& op,
                       const arch::WarpAccess& access) override {
    for (Observer* const one : all_) one->on_texture_read(context, op, access);
  }
  void on_fault(const Context& context, const Op& op, int lane) override {
    for (Observer* const one : all_) one->on_fault(context, op, lane);
  }
  void on_instruction(const Context& context, const Op& op, LaneMask lanes,
                      LaneMask taken) override {
    for (Observer* const one : all_) {
      if (one->observes_instructions()) one->on_instruction(context, op, lanes, taken);
    }
  }
  void on_printf_read(const Context& context, const Op& op, int lane, uint32_t offset,
                      uint32_t bytes) override {
    for (Observer* const one : all_) one->on_printf_read(context, op, lane, offset, bytes);
  }
  void on_unsupported_format(const Context& context, const Op& op,
                             std::string_view conversion) override {
    for (Observer* const one : all_) one->on_unsupported_format(context, op, conversion);
  }
  void on_fence(const Context& context, const Op& op, LaneMask lanes) override {
    for (Observer* const one : all_) one->on_fence(context, op, lanes);
  }
  void on_warp_sync(const Context& context, const Op& op, LaneMask lanes) override {
    for (Observer* const one : all_) one->on_warp_sync(context, op, lanes);
  }
  void on_barrier_arrive(const Context& context, const Op& op, LaneMask lanes) override {
    for (Observer* const one : all_) one->on_barrier_arrive(context, op, lanes);
  }
  void on_barrier_complete(const Block& block, uint32_t number, bool is_for_all) override {
    for (Observer* const one : all_) one->on_barrier_complete(block, number, is_for_all);
  }
  void on_async_issue(const Context& context, const Op& op,
                      const AsyncOperation& operation) override {
    for (Observer* const one : all_) one->on_async_issue(context, op, operation);
  }
  void on_async_commit(const Context& context, const Op& op, LaneMask lanes) override {
    for (Observer* const one : all_) one->on_async_commit(context, op, lanes);
  }
  void on_async_wait(const Context& context, const Op& op, LaneMask lanes,
                     uint32_t groups_left) override {
    for (Observer* const one : all_) one->on_async_wait(context, op, lanes, groups_left);
  }
  void on_async_complete(const Context& context, const AsyncOperation& operation, LaneMask lanes,
                         AsyncCompletion how) override {
    for (Observer* const one : all_) one->on_async_complete(context, operation, lanes, how);
  }

 private:
  std::vector<Observer*> all_;
};

}  // namespace warpscope::sim
