#pragma once

#include <algorithm>
#include <vector>

#include "sim/observer.h"

namespace warpscope::sim {

/// Passes all that it hears on to several observers, in their order.
class ObserverList final : public Observer {
 public:
  void add(Observer& observer) { all_.push_back(&observer); }
  void add_first(Observer& observer) { all_.insert(all_.begin(), &observer); }
  void remove(Observer& observer) { std::erase(all_, &observer); }
  /// What a run should call: the list, its only member, or nothing.
  Observer* entry() { return all_.empty() ? nullptr : all_.size() == 1 ? all_.front() : this; }

  bool hears_instructions() const override {
    return std::ranges::any_of(all_, &Observer::hears_instructions);
  }
  bool forgives(const Context& context, const Op& op, const BadAccess& bad) override {
    bool is_forgiven = false;
    for (Observer* const one : all_) is_forgiven = one->forgives(context, op, bad) || is_forgiven;
    return is_forgiven;
  }
  void starts(const Block& block) override {
    for (Observer* const one : all_) one->starts(block);
  }
  void ends(const Block& block) override {
    for (Observer* const one : all_) one->ends(block);
  }
  void accesses(const Context& context, const Op& op, const Group& group) override {
    for (Observer* const one : all_) one->accesses(context, op, group);
  }
  void accesses_local(const Context& context, const Op& op, const Group& group) override {
    for (Observer* const one : all_) one->accesses_local(context, op, group);
  }
  void reads_texture(const Context& context, const Op& op,
                     const arch::WarpAccess& access) override {
    for (Observer* const one : all_) one->reads_texture(context, op, access);
  }
  void faults(const Context& context, const Op& op, int lane) override {
    for (Observer* const one : all_) one->faults(context, op, lane);
  }
  void executes(const Context& context, const Op& op, LaneMask lanes, LaneMask taken) override {
    for (Observer* const one : all_) {
      if (one->hears_instructions()) one->executes(context, op, lanes, taken);
    }
  }
  void prints(const Context& context, const Op& op, int lane, uint32_t offset,
              uint32_t bytes) override {
    for (Observer* const one : all_) one->prints(context, op, lane, offset, bytes);
  }
  void on_unsupported_format(const Context& context, const Op& op,
                             std::string_view conversion) override {
    for (Observer* const one : all_) one->on_unsupported_format(context, op, conversion);
  }
  void orders(const Context& context, const Op& op, LaneMask lanes) override {
    for (Observer* const one : all_) one->orders(context, op, lanes);
  }
  void met(const Context& context, const Op& op, LaneMask lanes) override {
    for (Observer* const one : all_) one->met(context, op, lanes);
  }
  void arrived(const Context& context, const Op& op, LaneMask lanes) override {
    for (Observer* const one : all_) one->arrived(context, op, lanes);
  }
  void opens(const Block& block, uint32_t number, bool is_for_all) override {
    for (Observer* const one : all_) one->opens(block, number, is_for_all);
  }

 private:
  std::vector<Observer*> all_;
};

}  // namespace warpscope::sim
