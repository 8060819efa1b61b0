#include "kernels/kernel_argument.h"

namespace warpscope {

std::pair<std::vector<Parameter>, std::vector<Allocation>> lay_out(
    const std::vector<Argument>& arguments, std::optional<size_t> output) {
  std::vector<Parameter> parameters;
  std::vector<Allocation> allocations;
  for (const Argument& argument : arguments) {
    const bool is_output = output == parameters.size();
    Parameter& parameter = parameters.emplace_back(argument.name, argument.value);
    if (!argument.array) continue;
    parameter.bytes.resize(sizeof(uint64_t));
    parameter.pointers = {{0, allocations.size(), argument.offset, argument.is_texture}};
    allocations.push_back({argument.name, *argument.array, is_output, {}, argument.members});
  }
  return {std::move(parameters), std::move(allocations)};
}

}  // namespace warpscope
