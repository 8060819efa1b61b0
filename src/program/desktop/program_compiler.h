#pragma once

#include <deque>
#include <mutex>

#include "launch/compiler.h"

namespace warpscope {

/// Builds code whose form is an NvccUnit, and remembers the builds of the latest units.
class ProgramCompiler final : public Compiler {
 public:
  explicit ProgramCompiler(fs::path data_folder) : data_folder_(std::move(data_folder)) {}

  std::shared_ptr<const Build> build_kernel(const DeviceCode& code, const std::string& entry,
                                            int capability, Output output,
                                            const std::stop_token& stop) override;
  int nearest_target(int capability) const override;

 private:
  std::shared_ptr<Compiler> compiler_of(const CompiledUnit& unit);

  fs::path data_folder_;
  std::mutex mutex_;
  std::deque<std::pair<uint64_t, std::shared_ptr<Compiler>>> units_;  ///< By hash, newest first.
};

}  // namespace warpscope
