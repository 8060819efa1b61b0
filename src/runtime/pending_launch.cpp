#include "runtime/pending_launch.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "program/recorded.h"
#include "runtime/context.h"

namespace warpscope::runtime {
namespace {

template <class Visit>
void for_each_word(std::span<const uint8_t> bytes, Visit visit) {
  for (size_t at = 0; at + 8 <= bytes.size(); at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[at], 8);
    if (word >= sim::region_address(1) && word < sim::region_address(sim::first_space_region))
      visit(word);
  }
}

StoredArray stored(const RuntimeAllocation& allocation, const std::string& name) {
  const auto written =
      allocation.written ? allocation.written->words() : std::span<const uint8_t>();
  return {name,
          allocation.kernel_address(),
          allocation.type,
          allocation.row_bytes,
          {0, allocation.bytes, allocation.data},
          {0, written.size(), written.data()}};
}

class Search {
 public:
  Search(DeviceContext& context, const PendingLaunch& launch)
      : context_(context), launch_(launch), kernel_(*launch.kernel) {}

  std::optional<Reachable> run(uint64_t most_bytes) && {
    ProgramState& state = found_.data.state;
    found_.data.parameters = launch_.parameters;
    state.is_cooperative = launch_.is_cooperative;
    state.heap = launch_.heap;
    for (RuntimeAllocation* const allocation : launch_.pointed_at(context_.allocations))
      add(allocation);
    for (RuntimeAllocation* const variable : kernel_.variables) add(variable);
    add(context_.allocations.find(launch_.heap));
    if (kernel_.launch.program->uses_textures) state.textures = context_.textures.objects();
    for (const sim::Texture& texture : state.textures)
      add(context_.allocations.find(texture.address));
    while (bytes_ <= most_bytes && !unread_.empty()) {
      const RuntimeAllocation& holder = *unread_.back();
      unread_.pop_back();
      for_each_word({holder.data, holder.bytes}, [&](uint64_t word) {
        RuntimeAllocation* const target = context_.allocations.find(word);
        state.holds_pointers = state.holds_pointers || target != nullptr;
        add(target);
      });
    }
    return bytes_ <= most_bytes ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  void add(RuntimeAllocation* allocation) {
    if (allocation == nullptr || !seen_.insert(allocation).second) return;
    ProgramState& state = found_.data.state;
    if (allocation->freed_at) {
      state.freed[allocation->kernel_address()] = allocation->name;
      return;
    }
    const auto own = kernel_.module->variables.find(allocation->symbol);
    if (own == kernel_.module->variables.end() || own->second != allocation) {
      found_.arrays.push_back(allocation);
      found_.data.arrays.push_back(stored(*allocation, allocation->name));
    } else {
      state.variables[allocation->symbol] = allocation->address;
      if (allocation->version == 0 && !allocation->is_on_host()) return;
      found_.variables.push_back(allocation);
      found_.data.variables.push_back(stored(*allocation, allocation->symbol));
    }
    bytes_ += allocation->bytes;
    if (kernel_.may_load_pointers) unread_.push_back(allocation);
  }

  DeviceContext& context_;
  const PendingLaunch& launch_;
  const LoadedKernel& kernel_;
  Reachable found_;
  std::set<const RuntimeAllocation*> seen_;
  std::vector<const RuntimeAllocation*> unread_;
  uint64_t bytes_ = 0;
};

}  // namespace

std::vector<RuntimeAllocation*> PendingLaunch::pointed_at(Allocations& allocations) const {
  std::vector<RuntimeAllocation*> found;
  for (const std::vector<uint8_t>& parameter : parameters) {
    for_each_word(parameter, [&](uint64_t word) {
      RuntimeAllocation* const allocation = allocations.near(word);
      if (allocation != nullptr && std::ranges::count(found, allocation) == 0)
        found.push_back(allocation);
    });
  }
  return found;
}

std::optional<Reachable> find_reachable(DeviceContext& context, const PendingLaunch& launch,
                                        uint64_t most_bytes) {
  return Search(context, launch).run(most_bytes);
}

Launch recorded_now(DeviceContext& context, const PendingLaunch& launch,
                    const Reachable& reachable) {
  Launch recorded = recorded_from(
      launch.shape, reachable.data, *launch.kernel,
      code_of(launch.kernel->module->unit, launch.kernel->file, launch.kernel->source),
      context.device.gpu, nullptr);
  recorded.instruction_budget = context.host.options.instruction_budget;
  if (const auto stack = context.limits.find(DeviceLimit::stack_size);
      stack != context.limits.end())
    recorded.host_limits.stack_bytes = stack->second;
  return recorded;
}

}  // namespace warpscope::runtime
