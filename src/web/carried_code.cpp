#include "web/carried_code.h"

#include "kernels/source/unit.h"
#include "ptx/parser.h"
#include "web/host.h"

namespace warpscope::web {

Compiled carried_code(const DeviceCode& module, const std::string& entry, int target,
                      Output output) {
  for (const int served : {target, page::any_target}) {
    const size_t size = host::find_code(page::code_key(module, entry, served, output).c_str());
    if (size == host::code_is_on_its_way) throw Cancelled();
    if (size > 0) return page::compiled_from(host::answer_of(size));
  }
  throw NotCarried();
}

std::shared_ptr<const Build> carried_build(const Compiled& compiled, const std::string& file_name) {
  const auto parsed = std::make_shared<const ptx::Module>(ptx::parse(compiled.ptx, file_name));
  return std::make_shared<const Build>(compiled, parsed, compiled.instantiated);
}

std::shared_ptr<const Build> CarriedToolchain::build(const DeviceCode& module,
                                                     const std::string& entry, int capability,
                                                     Output output) {
  constexpr size_t most_builds = 160;
  // Machine code brings the optimised PTX along.
  if (output == Output::optimised_ptx) output = Output::machine_code;
  const int target = nearest_target(capability);
  const std::string key = page::code_key(module, entry, target, output);
  if (const auto kept = std::ranges::find(builds_, key, &Kept::first); kept != builds_.end())
    return kept->second;
  const source::Unit named(module.file, "", {}, {});
  builds_.emplace_front(
      key, carried_build(carried_code(module, entry, target, output), named.files().front().name));
  if (builds_.size() > most_builds) builds_.pop_back();
  return builds_.front().second;
}

}  // namespace warpscope::web
