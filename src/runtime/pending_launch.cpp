#include "runtime/pending_launch.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "program/recorded.h"
#include "runtime/runtime.h"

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

StoredArray stored(const LiveAllocation& allocation, const std::string& name) {
  const auto written =
      allocation.written ? allocation.written->words() : std::span<const uint8_t>();
  // A kernel reaches registered memory by another address than the host does.
  return {name,
          allocation.kind == Allocations::Kind::registered ? allocation.device_address
                                                           : allocation.address,
          allocation.type,
          allocation.row_bytes,
          {0, allocation.bytes, allocation.data},
          {0, written.size(), written.data()}};
}

class Search {
 public:
  Search(Runtime& runtime, const PendingLaunch& launch)
      : runtime_(runtime), launch_(launch), kernel_(*launch.kernel) {}

  std::optional<Reachable> run(uint64_t most_bytes) && {
    ProgramState& state = found_.data.state;
    found_.data.parameters = launch_.parameters;
    state.is_cooperative = launch_.is_cooperative;
    state.heap = launch_.heap;
    for (LiveAllocation* const allocation : launch_.pointed_at(runtime_.allocations))
      add(allocation);
    for (LiveAllocation* const variable : kernel_.variables) add(variable);
    add(runtime_.allocations.find(launch_.heap));
    if (kernel_.launch.program->uses_textures) state.textures = runtime_.textures;
    for (const sim::Texture& texture : state.textures)
      add(runtime_.allocations.find(texture.address));
    while (bytes_ <= most_bytes && !unread_.empty()) {
      const LiveAllocation& holder = *unread_.back();
      unread_.pop_back();
      for_each_word({holder.data, holder.bytes}, [&](uint64_t word) {
        LiveAllocation* const target = runtime_.allocations.find(word);
        state.holds_pointers = state.holds_pointers || target != nullptr;
        add(target);
      });
    }
    return bytes_ <= most_bytes ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  void add(LiveAllocation* allocation) {
    if (allocation == nullptr || !seen_.insert(allocation).second) return;
    ProgramState& state = found_.data.state;
    if (allocation->freed_at) {
      state.freed[allocation->kind == Allocations::Kind::registered ? allocation->device_address
                                                                    : allocation->address] =
          allocation->name;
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

  Runtime& runtime_;
  const PendingLaunch& launch_;
  const LiveKernel& kernel_;
  Reachable found_;
  std::set<const LiveAllocation*> seen_;
  std::vector<const LiveAllocation*> unread_;
  uint64_t bytes_ = 0;
};

}  // namespace

std::vector<LiveAllocation*> PendingLaunch::pointed_at(Allocations& allocations) const {
  std::vector<LiveAllocation*> found;
  for (const std::vector<uint8_t>& parameter : parameters) {
    for_each_word(parameter, [&](uint64_t word) {
      LiveAllocation* const allocation = allocations.near(word);
      if (allocation != nullptr && std::ranges::count(found, allocation) == 0)
        found.push_back(allocation);
    });
  }
  return found;
}

std::optional<Reachable> find_reachable(Runtime& runtime, const PendingLaunch& launch,
                                        uint64_t most_bytes) {
  return Search(runtime, launch).run(most_bytes);
}

Launch recorded_now(Runtime& runtime, const PendingLaunch& launch, const Reachable& reachable) {
  Launch recorded =
      recorded_from(launch.shape, reachable.data, *launch.kernel,
                    ProgramCode::module_of(launch.kernel->code), runtime.gpu, nullptr);
  recorded.instruction_budget = runtime.order.instruction_budget;
  if (const auto stack = runtime.limits.find(cudaLimitStackSize); stack != runtime.limits.end())
    recorded.extras.host_limits.stack_bytes = stack->second;
  return recorded;
}

}  // namespace warpscope::runtime
