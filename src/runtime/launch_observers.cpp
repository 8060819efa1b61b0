#include "runtime/launch_observers.h"

#include "sim/ops/access.h"

namespace warpscope::runtime {
namespace {

/// A GPU maps its memory in pages of 2 MiB, and gives a block more shared memory than it asks for.
bool is_within_slack(const sim::Context& context, const sim::MemoryAccess& access,
                     const sim::BadAccess& bad) {
  constexpr int64_t page = 2 << 20;
  constexpr int64_t before = 4096;
  if (access.space == ptx::Space::shared) return access.most < bad.end + 1024;
  const sim::Buffer* const buffer =
      access.space == ptx::Space::global
          ? context.global.buffer_in(sim::region_of(access.address(0)))
          : nullptr;
  if (buffer == nullptr || buffer->is_freed) return false;
  const auto offset_of = [&](uint32_t low) {
    return sim::offset_in_region(uint64_t{access.high} << 32 | low);
  };
  return offset_of(access.least) >= -before &&
         std::cmp_less(offset_of(access.most), round_up(buffer->bytes + before, page));
}

}  // namespace

bool OverrunObserver::on_bad_access(const sim::Context& context, const sim::Op& op,
                                    const sim::BadAccess& bad) {
  const std::scoped_lock lock(mutex_);
  const bool is_tolerated = bad.is_outside && is_within_slack(context, bad.access, bad);
  if (is_tolerated && (first || has_stopped_)) return true;
  address = bad.access.space == ptx::Space::global ? bad.access.address(bad.lane) : 0;
  if (is_tolerated) first = sim::finding_about(context, op, bad);
  has_stopped_ = !is_tolerated;
  return is_tolerated;
}

ByteSet* AccessRecorder::bytes_for(const sim::Context& context, const sim::Op& op,
                                   uint64_t address) {
  const bool is_signal =
      op.ordering >= sim::Ordering::is_volatile && op.ordering <= sim::Ordering::release;
  const bool loads = op.role == sim::Role::load;
  if (is_signal && loads)
    return nullptr;  // A kernel waits for the host or for another stream with such loads.
  const AccessKind kind = loads                          ? AccessKind::read
                          : op.role == sim::Role::atomic ? AccessKind::atomic
                                                         : AccessKind::write;
  // A system-wide atomic is meant to run concurrently with the host's atomics.
  if (kind == AccessKind::atomic && op.instruction->has("sys")) {
    const RuntimeAllocation* const shared = allocations_.near(address);
    if (shared != nullptr && shared->is_on_host()) return nullptr;
  }
  const auto [entry, is_new] = by_region_.try_emplace({sim::region_of(address), kind});
  RuntimeAllocation* const allocation = is_new ? allocations_.near(address) : nullptr;
  if (allocation != nullptr && (is_wanted_(*allocation) || (!loads && allocation->written)))
    entry->second = {allocation, kind, std::make_shared<ByteSet>(allocation->bytes),
                     SourceLine{file_, file_.empty() ? 0 : context.line_of(op)}};
  return entry->second.bytes.get();
}

void AccessRecorder::on_memory_access(const sim::Context& context, const sim::Op& op,
                                      const sim::MemoryAccess& access) {
  ByteSet* const bytes =
      access.space == ptx::Space::global ? bytes_for(context, op, access.address(0)) : nullptr;
  if (bytes == nullptr) return;
  // Neighbouring lanes mostly access adjacent bytes, which are added as one range.
  uint64_t begin = 0;
  uint64_t end = 0;
  for (const int lane : EachLane(access.lanes)) {
    const uint64_t offset = sim::offset_in_region(access.address(lane));
    if (offset < begin || offset > end) {
      bytes->add(begin, end);
      begin = end = offset;
    }
    end = std::max(end, offset + access.width);
  }
  bytes->add(begin, end);
}

void AccessRecorder::on_texture_read(const sim::Context& context, const sim::Op& op,
                                     const arch::WarpAccess& access) {
  for (const int lane : EachLane(access.lanes)) {
    const uint64_t offset = sim::offset_in_region(access.address[lane]);
    if (ByteSet* const bytes = bytes_for(context, op, access.address[lane]))
      bytes->add(offset, offset + access.width);
  }
}

std::vector<AccessedBytes> AccessRecorder::take() {
  std::vector<AccessedBytes> wanted;
  for (auto& [key, accessed] : by_region_) {
    if (!accessed.bytes) continue;
    std::shared_ptr<ByteSet>& written = accessed.allocation->written;
    if (written && accessed.kind != AccessKind::read) written->add(*accessed.bytes);
    if (written && written->is_full()) written = nullptr;
    if (is_wanted_(*accessed.allocation)) wanted.push_back(std::move(accessed));
  }
  return wanted;
}

}  // namespace warpscope::runtime
