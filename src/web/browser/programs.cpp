// A page shows the run of a whole program that it carries, and cannot run one.

#include "base/hash.h"
#include "program/execution.h"
#include "program/program_code.h"
#include "web/carried_code.h"

namespace warpscope {

std::shared_ptr<const ProgramRun> execute(const fs::path& /*data_folder*/,
                                          const ProgramCommand& /*command*/,
                                          const ExecutionOptions& /*options*/,
                                          const std::stop_token& /*stop*/) {
  fail("A page cannot run a program again. The desktop program can.");
}

std::shared_ptr<const ProgramRun> kept_run(const fs::path& file) {
  const fs::path kept = page::run_file_of(file);
  return fs::exists(kept) ? std::make_shared<const ProgramRun>(parse_run(map_file(kept))) : nullptr;
}

ProgramTools::ProgramTools(const fs::path& data_folder) : data(data_folder) {}

Module ProgramCode::module_of(const std::shared_ptr<ProgramCode>& code) {
  return {
      .file = code->kernel_.file, .source = {code, &code->kernel_.source}, .own_compiler = code};
}

int ProgramCode::nearest_target(int capability) const {
  const Module module{.file = kernel_.file,
                      .source = std::make_shared<std::string>(kernel_.source)};
  return web::carried_code(module, kernel_.symbol, capability, Output::machine_code).capability;
}

std::shared_ptr<const Build> ProgramCode::build_kernel(const Module& module,
                                                       const std::string& entry, int capability,
                                                       Output output,
                                                       const std::stop_token& /*stop*/) {
  auto& build = builds_[static_cast<size_t>(output)]
                    .by_text_and_card[{text_hash(*module.source), capability}];
  if (build) return build;
  return build = web::carried_build(web::carried_code(module, entry, capability, output),
                                    module.file.filename());
}

}  // namespace warpscope
