#pragma once

#include <memory>
#include <stop_token>

#include "launch/launch.h"
#include "launch/toolchain.h"
#include "ptx/debug_info.h"
#include "sim/module_code.h"

namespace warpscope {

/// One compilation of a kernel: its PTX, parsed and ready for the emulator, and its machine code if
/// that was asked for. The builds of the kernels of one compilation share their data.
struct Build {
 private:
  std::shared_ptr<const Compiled> compiled_;
  std::shared_ptr<const ptx::DebugInfo> debug_;

 public:
  /// `symbol` names a kernel of `parsed`.
  Build(Compiled from, std::shared_ptr<const ptx::Module> parsed, const std::string& symbol);
  /// Makes the build of another kernel of the same compilation.
  Build(const Build& sibling, const std::string& symbol);

  /// The kernel as the emulator runs it on an otherwise empty device.
  std::shared_ptr<const sim::Program> program() const;

  const Compiled& compiled = *compiled_;
  std::shared_ptr<const ptx::Module> module;
  const ptx::Function* kernel;
  const ptx::DebugInfo& debug = *debug_;
  std::shared_ptr<const sim::ModuleCode> code;
};

/// Turns the code of a launch into builds, and remembers recent ones. Any thread may use it.
class Compiler {
 public:
  virtual ~Compiler() = default;

  virtual std::shared_ptr<const Build> build_kernel(const DeviceCode& code,
                                                    const std::string& entry, int capability,
                                                    Output output, const std::stop_token& stop) = 0;
  /// The compute capability that the compiler targets when it is asked for `capability`.
  virtual int nearest_target(int capability) const = 0;

  std::shared_ptr<const Build> build(const Launch& launch, Output output,
                                     const std::stop_token& stop = {}) {
    return build_kernel(launch.code, launch.entry, launch.gpu.generation.capability, output, stop);
  }
};

}  // namespace warpscope
