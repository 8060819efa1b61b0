#include "program/fetched_toolkit.h"

#include <fstream>

#include "base/text.h"
#include "platform/system.h"

namespace warpscope {

int cuda_major(const fs::path& data) {
  constexpr std::string_view lead = "#define CUDART_VERSION";
  std::ifstream header(data / "cuda-include/cuda_runtime_api.h");
  for (std::string line; std::getline(header, line);) {
    if (line.starts_with(lead))
      return parse_number<int>(trim(std::string_view(line).substr(lead.size()))).value_or(0) / 1000;
  }
  return 0;
}

fs::path fetched_toolkit_folder(const fs::path& data) {
  return user_data_folder() / fmt::format("cuda-{}", cuda_major(data));
}

std::optional<fs::path> fetched_toolkit(const fs::path& data) {
  fs::path folder = fetched_toolkit_folder(data);
  std::error_code ignored;
  // tools/environment.sh writes this file last.
  if (!fs::exists(folder / ".made-from", ignored) || !fs::exists(folder / "bin/nvcc", ignored))
    return std::nullopt;
  return folder;
}

fs::path cuda_headers(const fs::path& data) {
  const fs::path own = data / "cuda-include";
  const auto fetched = fs::exists(own / "cuda_runtime.h") ? std::nullopt : fetched_toolkit(data);
  return fetched ? *fetched / "targets/x86_64-linux/include" : own;
}

}  // namespace warpscope
