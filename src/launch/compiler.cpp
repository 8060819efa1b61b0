#include "launch/compiler.h"

#include "sim/device.h"
#include "sim/linker.h"

namespace warpscope {

Build::Build(Compiled from, std::shared_ptr<const ptx::Module> parsed, const std::string& symbol)
    : compiled_(std::make_shared<const Compiled>(std::move(from))),
      debug_(std::make_shared<const ptx::DebugInfo>(read_debug_info(*parsed))),
      module(std::move(parsed)),
      kernel(&module->functions[sim::kernel_called(*module, symbol)]),
      code(std::make_shared<const sim::ModuleCode>(module)) {}

Build::Build(const Build& sibling, const std::string& symbol) : Build(sibling) {
  kernel = &module->functions[sim::kernel_called(*module, symbol)];
}

std::shared_ptr<const sim::Program> Build::program() const {
  sim::Device device(sim::Device::Variables::virtual_only);
  return device.launch_of(device.load(code), kernel->name).program;
}

}  // namespace warpscope
