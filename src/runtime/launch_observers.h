#pragma once

#include <mutex>

#include "arch/finding.h"
#include "runtime/hazards.h"
#include "sim/observer.h"

namespace warpscope::runtime {

/// Lets a launch go on after an overrun that is too small for a GPU to notice, and keeps the first
/// such overrun.
class OverrunObserver : public sim::Observer {
 public:
  bool on_bad_access(const sim::Context& context, const sim::Op& op,
                     const sim::BadAccess& bad) override;

  std::optional<Finding> first;
  /// The address of the access that stopped the launch, or else of the first overrun.
  uint64_t address = 0;

 private:
  std::mutex mutex_;
  bool has_stopped_ = false;
};

/// Notes which bytes of global memory a launch accesses. All blocks must run on one thread.
class AccessRecorder : public sim::Observer {
 public:
  /// For an allocation that is not wanted, it notes only the bytes that are written for the first
  /// time.
  AccessRecorder(Allocations& allocations, std::string file,
                 std::function<bool(const RuntimeAllocation&)> is_wanted)
      : allocations_(allocations), file_(std::move(file)), is_wanted_(std::move(is_wanted)) {}

  void on_memory_access(const sim::Context& context, const sim::Op& op,
                        const sim::MemoryAccess& access) override;
  void on_texture_read(const sim::Context& context, const sim::Op& op,
                       const arch::WarpAccess& access) override;

  /// Returns the accesses of the wanted allocations, and marks written bytes in all allocations.
  std::vector<AccessedBytes> take();

 private:
  /// The set that this access belongs to, or null if the access need not be noted.
  ByteSet* bytes_for(const sim::Context& context, const sim::Op& op, uint64_t address);

  Allocations& allocations_;
  std::string file_;
  std::function<bool(const RuntimeAllocation&)> is_wanted_;
  std::map<std::pair<uint32_t, AccessKind>, AccessedBytes> by_region_;
};

}  // namespace warpscope::runtime
