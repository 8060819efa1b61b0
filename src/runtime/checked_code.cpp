#include "runtime/checked_code.h"

#include <algorithm>

#include "program/recorded.h"
#include "ptx/parser.h"
#include "runtime/context.h"

namespace warpscope::runtime {

CheckedCode::CheckedCode(const LoadedKernel& kernel, std::shared_ptr<const Build> as_run,
                         std::string file, const SharedText& source)
    : compiler_(kernel.module->builds),
      as_run_(std::move(as_run)),
      file_(std::move(file)),
      code_(code_of(kernel.module->unit, file_, source)) {}

std::shared_ptr<const Build> CheckedCode::build_kernel(const DeviceCode& code,
                                                       const std::string& entry, int capability,
                                                       Output output, const std::stop_token& stop) {
  return output == Output::optimised_ptx
             ? as_run_
             : compiler_->build_kernel(code, entry, capability, output, stop);
}

const std::shared_ptr<CheckedCode>& CheckedCodes::of(const LoadedKernel& kernel) {
  const auto [known, is_new] = codes_.try_emplace(&kernel);
  if (is_new) {
    known->second =
        kernel.is_of_library
            ? find_users_code(kernel)
            : std::make_shared<CheckedCode>(kernel, build_of(kernel.launch.program->module, kernel),
                                            kernel.file, kernel.source);
  }
  return known->second;
}

std::shared_ptr<const Build> CheckedCodes::build_of(
    const std::shared_ptr<const ptx::Module>& module, const LoadedKernel& kernel) {
  std::shared_ptr<const Build>& first = first_builds_[module.get()];
  if (!first) first = std::make_shared<const Build>(Compiled(), module, kernel.symbol);
  return std::make_shared<const Build>(*first, kernel.symbol);
}

std::string CheckedCodes::path_of(const LoadedModule& module, const std::string& file) const {
  return (fs::path(module.unit->folder) / file).lexically_normal();
}

std::shared_ptr<CheckedCode> CheckedCodes::find_users_code(const LoadedKernel& kernel) {
  const LoadedModule& module = *kernel.module;
  std::shared_ptr<const ptx::Module>& parsed = with_users_lines_[&module];
  if (!parsed) {
    parsed = std::make_shared<const ptx::Module>(
        ptx::parse_with_users_lines(module.unit->ptx, [&](const std::string& file) {
          return !context_.host.is_library_file(path_of(module, file));
        }));
  }
  for (const sim::Routine& routine : kernel.launch.program->routines) {
    const auto function =
        std::ranges::find(parsed->functions, routine.function->name, &ptx::Function::name);
    if (function->file.empty()) continue;
    const std::string file = path_of(module, function->file);
    return std::make_shared<CheckedCode>(kernel, build_of(parsed, kernel), file,
                                         context_.host.code.source(file));
  }
  return nullptr;
}

bool CheckedCodes::compiles_quickly(const LoadedKernel& kernel) const {
  constexpr size_t most_ptx_bytes = 256 << 10;
  const std::string& ptx = kernel.module->unit->ptx;
  const std::string& source = kernel.source;
  // The PTX names the files from which code was inlined.
  const auto is_used = [&](std::string_view header) {
    return ptx.find(header) != std::string::npos || source.find(header) != std::string::npos;
  };
  return ptx.size() <= most_ptx_bytes &&
         std::ranges::none_of(
             std::array{"thrust/", "cub/", "cooperative_groups", "cuda/std/", "<cuda/"}, is_used);
}

}  // namespace warpscope::runtime
