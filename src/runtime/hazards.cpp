#include "runtime/hazards.h"

#include <sys/mman.h>

#include <algorithm>

#include "base/text.h"

namespace warpscope::runtime {
namespace {

using Deed = Footprint::Deed;

constexpr uint64_t page_bytes = 4096;
constexpr size_t most_uses = 1024;

Message verb_of(Deed deed) {
  return deed == Deed::reads ? tr("reads") : deed == Deed::writes ? tr("writes") : tr("updates");
}

Message stream_name(const Turn& turn) {
  if (turn.is_in_graph_branch) return tr("a parallel branch of a graph");
  return turn.stream == 0 ? tr("the default stream") : tr("stream {}", turn.stream);
}

}  // namespace

void Hazards::report_race(const Use& earlier, const Use& later, uint64_t byte) {
  // One wait after the upload fixes it for all the kernels that follow.
  if (earlier.doer.seems_synchronous && !late_uploads_.insert(earlier.doer.where).second) return;
  const auto deed_of = [](const Use& use) {
    return tr("{} on line {}, in {}, {}", use.doer.name, use.doer.where.line,
              stream_name(use.doer.turn), verb_of(use.footprint.deed));
  };
  journal_.report(
      FindingKind::stream_race,
      tr("{} byte {} of {}, and {} it, in either order. Put both into one stream, or let one wait "
         "for an event of the other.",
         deed_of(earlier), grouped(byte), later.footprint.allocation->name, deed_of(later)) +
          (earlier.doer.seems_synchronous
               ? " " + tr("A copy from pageable memory may return before its data has arrived, and "
                          "a non-blocking stream does not wait for the default stream.")
               : Message()),
      {later.doer.where, earlier.doer.where, later.footprint.in_kernel,
       earlier.footprint.in_kernel},
      std::max(earlier.doer.launch, later.doer.launch));
}

void Hazards::add(const Doer& doer, const Progress& before, std::vector<Footprint> footprints) {
  for (Footprint& footprint : footprints) {
    const Use later{doer, std::move(footprint)};
    const Footprint& now = later.footprint;
    std::erase_if(uses_, [&](const Use& earlier) {
      const Footprint& then = earlier.footprint;
      if (then.allocation != now.allocation || (earlier.doer.turn.stream == doer.turn.stream &&
                                                earlier.doer.turn.number == doer.turn.number))
        return false;
      // In a loop, the latest round stands for those before it.
      if (before.has(earlier.doer.turn)) {
        return earlier.doer.where == doer.where && then.deed == now.deed &&
               then.bytes->first() == now.bytes->first() && then.bytes->end() == now.bytes->end() &&
               then.bytes->count() == now.bytes->count();
      }
      const auto byte = then.deed != now.deed || now.deed == Deed::writes
                            ? then.bytes->first_in_both(*now.bytes)
                            : std::nullopt;
      if (byte) report_race(earlier, later, *byte);
      return false;
    });
    if (uses_.size() == most_uses) uses_.erase(uses_.begin());
    uses_.push_back(later);
  }
}

void Hazards::forget(const LiveAllocation& allocation) {
  std::erase_if(uses_, [&](const Use& use) { return use.footprint.allocation == &allocation; });
}

void Hazards::forget_awaited(const Progress& host) {
  std::erase_if(uses_, [&](const Use& use) { return host.has(use.doer.turn); });
}

uint64_t Hazards::guard_host_memory() {
  constexpr uint64_t cost_of_a_guard = 600;
  // What the device writes comes last, since the host may not even read that.
  for (const Deed deed : {Deed::reads, Deed::updates_atomically, Deed::writes}) {
    for (const Use& use : uses_) {
      const LiveAllocation& allocation = *use.footprint.allocation;
      // Registered memory shares its pages with anything.
      if (use.footprint.deed != deed || !allocation.is_on_host() ||
          allocation.kind == Allocations::Kind::registered)
        continue;
      const ByteSet& bytes = *use.footprint.bytes;
      uint64_t first = bytes.first() / page_bytes * page_bytes;
      uint64_t end = bytes.end();
      if (!guards_partial_pages_ && allocation.bytes > page_bytes) {
        if (bytes.count() != end - bytes.first()) continue;
        first = round_up(bytes.first(), page_bytes);
        if (end != allocation.bytes) end = end / page_bytes * page_bytes;
      }
      if (first >= end) continue;
      const Guard& guard = guards_.emplace_back(allocation.data + first, end - first);
      mprotect(guard.start, guard.bytes, deed == Deed::reads ? PROT_READ : PROT_NONE);
    }
  }
  return uses_.size() + cost_of_a_guard * guards_.size();
}

void Hazards::lift_guards() {
  for (const Guard& guard : guards_) mprotect(guard.start, guard.bytes, PROT_READ | PROT_WRITE);
  guards_.clear();
}

void Hazards::judge_host_access(const LiveAllocation& allocation, uint64_t offset, bool writes,
                                const SourceLine& where) {
  const auto clash = std::ranges::find_if(uses_, [&](const Use& use) {
    return use.footprint.allocation == &allocation &&
           (writes || use.footprint.deed != Deed::reads) &&
           use.footprint.bytes->has_any(offset, offset + 1);
  });
  if (clash == uses_.end()) {
    mprotect(allocation.data + offset / page_bytes * page_bytes, 1, PROT_READ | PROT_WRITE);
    return;
  }
  journal_.report(
      FindingKind::missing_sync,
      tr("The host {} byte {} of {} on line {}, while {} from line {}, which {} it, may still be "
         "under way. Wait for it first, as with cudaDeviceSynchronize().",
         verb_of(writes ? Deed::writes : Deed::reads), grouped(offset), allocation.name, where.line,
         clash->doer.name, clash->doer.where.line, verb_of(clash->footprint.deed)),
      {where, clash->doer.where, clash->footprint.in_kernel}, clash->doer.launch);
  forget(allocation);
  mprotect(allocation.data, allocation.bytes, PROT_READ | PROT_WRITE);
}

}  // namespace warpscope::runtime
