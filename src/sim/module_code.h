#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "sim/program.h"

namespace warpscope::sim {

/// A module's kernels. Each is decoded on first use, because a launch on a GPU does not need that.
/// Any thread and any number of devices may share one ModuleCode.
class ModuleCode {
 public:
  explicit ModuleCode(std::shared_ptr<const ptx::Module> module, Vectors vectors = best_vectors())
      : module_(std::move(module)), vectors_(vectors) {}

  const ptx::Module& module() const { return *module_; }
  std::shared_ptr<const Program> program(const std::string& symbol,
                                         const Placement& placement) const {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const Program>& known = programs_[{symbol, placement}];
    if (!debug_) debug_ = std::make_shared<const ptx::DebugInfo>(read_debug_info(*module_));
    if (!known) known = load_program(module_, debug_, symbol, placement, vectors_);
    return known;
  }

 private:
  std::shared_ptr<const ptx::Module> module_;
  Vectors vectors_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const ptx::DebugInfo> debug_;
  mutable std::map<std::pair<std::string, Placement>, std::shared_ptr<const Program>> programs_;
};

}  // namespace warpscope::sim
