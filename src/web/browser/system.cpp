#include "platform/system.h"

#include "export/page/format.h"

namespace warpscope {

std::filesystem::path find_data_folder(const std::filesystem::path& /*program*/) {
  return page::data_folder;
}
std::filesystem::path config_folder() { return "/config"; }
std::filesystem::path cache_folder() { return "/cache"; }
std::filesystem::path state_folder() { return "/state"; }
std::filesystem::path user_data_folder() { return "/user-data"; }

std::optional<std::string> environment_variable(const char* /*name*/) { return std::nullopt; }
/// A quarter of what the engine may grow to: a run needs more than its arrays, and phones have
/// less.
uint64_t available_memory() { return 512 << 20; }
int core_count() { return 1; }
std::string cpu_name() { return "browser"; }
bool has_wide_vectors() { return false; }
void* find_function(const char* /*library*/, const char* /*name*/) { return nullptr; }

}  // namespace warpscope
