// A page has no compiler and none of a kernel's headers. It looks up the builds that it carries.

#include "kernels/source_compiler.h"
#include "web/carried_code.h"

namespace warpscope {

std::shared_ptr<const Build> SourceCompiler::build_kernel(const DeviceCode& module,
                                                          const std::string& entry, int capability,
                                                          Output output,
                                                          const std::stop_token& stop) {
  check_cancelled(stop);
  if (!std::holds_alternative<CudaSource>(module.form))
    return programs_->build_kernel(module, entry, capability, output, stop);
  return dynamic_cast<web::CarriedToolchain&>(toolchain()).build(module, entry, capability, output);
}

std::optional<double> SourceCompiler::seconds_compiling() const { return std::nullopt; }
void SourceCompiler::stop_compiling() {}

}  // namespace warpscope
