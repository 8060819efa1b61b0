#include "program/program_code.h"

#include "base/hash.h"

namespace warpscope {

Module ProgramCode::module_of(const std::shared_ptr<ProgramCode>& code) {
  return {
      .file = code->kernel_.file, .source = {code, &code->kernel_.source}, .own_compiler = code};
}

int ProgramCode::nearest_target(int capability) const { return unit_->nearest_target(capability); }

std::shared_ptr<const Build> ProgramCode::build_kernel(const Module& module,
                                                       const std::string& /*entry*/, int capability,
                                                       Output output, const std::stop_token& stop) {
  Builds& builds = builds_[static_cast<size_t>(output)];
  std::unique_lock lock(builds.at_work, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(10))) check_cancelled(stop);
  const bool is_as_run = module.source.get() == &kernel_.source || *module.source == kernel_.source;
  auto& build = builds.by_text_and_card[{is_as_run ? 0 : text_hash(*module.source),
                                         output == Output::machine_code ? capability : 0}];
  if (build) return build;
  return build = unit_->build(
             {kernel_.symbol, kernel_.file, *module.source, is_as_run, capability, output}, stop);
}

}  // namespace warpscope
