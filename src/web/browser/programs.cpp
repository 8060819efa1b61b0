// A page shows the run of a whole program that it carries, and cannot run one.

#include "program/execution.h"
#include "program/program_compiler.h"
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

int ProgramCompiler::nearest_target(int capability) const { return capability; }

std::shared_ptr<const Build> ProgramCompiler::build_kernel(const DeviceCode& code,
                                                           const std::string& entry, int capability,
                                                           Output output,
                                                           const std::stop_token& /*stop*/) {
  static std::map<std::string, std::shared_ptr<const Build>> builds;
  auto& build = builds[page::code_key(code, entry, capability, output)];
  if (build) return build;
  return build = web::carried_build(web::carried_code(code, entry, capability, output),
                                    code.file.filename());
}

}  // namespace warpscope
