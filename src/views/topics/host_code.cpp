#include "views/topics/host_code.h"

#include <fmt/format.h>

#include "base/text.h"

namespace warpscope {

std::string argument_list(const Launch& launch, std::string_view prefix) {
  std::vector<std::string> names;
  names.reserve(launch.parameters.size());
  for (const Parameter& parameter : launch.parameters)
    names.push_back(std::string(prefix) + parameter.name);
  return join(names, ", ");
}

std::string sides_list(Dim3 extent) {
  return fmt::format("{}, {}, {}", extent.x, extent.y, extent.z);
}

}  // namespace warpscope
