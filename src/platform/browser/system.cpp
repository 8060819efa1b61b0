#include "platform/system.h"

namespace warpscope {

std::filesystem::path find_data_folder(const std::filesystem::path& /*program*/) { return "/data"; }
std::filesystem::path config_folder() { return "/config"; }
std::filesystem::path cache_folder() { return "/cache"; }
std::filesystem::path state_folder() { return "/state"; }
std::filesystem::path user_data_folder() { return "/user-data"; }
bool shares_files_with_other_programs() { return false; }

std::optional<std::string> environment_variable(const char* /*name*/) { return std::nullopt; }
/// This is a quarter of the memory that the engine may grow to, because a run needs more than its
/// arrays, and a phone may not grant all of it.
uint64_t available_memory() { return 512 << 20; }
int core_count() { return 1; }
std::string cpu_name() { return "browser"; }
bool has_wide_vectors() { return false; }
bool errors_go_to_terminal() { return false; }
std::filesystem::path find_on_path(const std::string& /*name*/) { return {}; }
void* find_function(const char* /*library*/, const char* /*name*/) { return nullptr; }

}  // namespace warpscope
