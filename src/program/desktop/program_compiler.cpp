#include "program/desktop/program_compiler.h"

#include <algorithm>

#include "program/desktop/unit_code.h"

namespace warpscope {

std::shared_ptr<Compiler> ProgramCompiler::compiler_of(const CompiledUnit& unit) {
  constexpr size_t most_units = 4;
  const uint64_t hash = unit.hash();
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(units_, hash, &decltype(units_)::value_type::first);
  if (known != units_.end()) return known->second;
  // The unit is copied, because the launch's pointer would keep the whole run in memory.
  units_.emplace_front(hash, std::make_shared<UnitCode>(ProgramTools(data_folder_),
                                                        std::make_shared<const CompiledUnit>(unit),
                                                        UnitCode::Use::single_launch));
  if (units_.size() > most_units) units_.pop_back();
  return units_.front().second;
}

std::shared_ptr<const Build> ProgramCompiler::build_kernel(const DeviceCode& code,
                                                           const std::string& entry, int capability,
                                                           Output output,
                                                           const std::stop_token& stop) {
  return compiler_of(*std::get<NvccUnit>(code.form).unit)
      ->build_kernel(code, entry, capability, output, stop);
}

int ProgramCompiler::nearest_target(int capability) const {
  return ProgramTools(data_folder_).nearest_target(capability);
}

}  // namespace warpscope
