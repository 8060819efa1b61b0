#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

/// What the program asks of the operating system, besides writing files.
namespace warpscope {

/// The folder with kernels/, shaders/, assets/ and fonts/, near a program or library of ours.
std::filesystem::path find_data_folder(const std::filesystem::path& program = "/proc/self/exe");
/// warpscope's folder under XDG_CONFIG_HOME. It need not exist.
std::filesystem::path config_folder();
/// The same under XDG_CACHE_HOME, for what can be made again.
std::filesystem::path cache_folder();
/// The same under XDG_STATE_HOME, for what should outlast a restart.
std::filesystem::path state_folder();
/// The same under XDG_DATA_HOME, for what `warpscope setup` fetches.
std::filesystem::path user_data_folder();

std::optional<std::string> environment_variable(const char* name);
/// Bytes that can be allocated without swapping, within a container's limit too.
uint64_t available_memory();
/// The cores that this process may use.
int core_count();
std::string cpu_name();
/// Whether code marked WARPSCOPE_WIDE may run here. WARPSCOPE_PORTABLE=1 says no.
bool has_wide_vectors();
bool errors_go_to_terminal();
/// Empty where PATH has no such program.
std::filesystem::path find_on_path(const std::string& name);
/// A function of a shared library, which stays loaded. Null where either is missing.
void* find_function(const char* library, const char* name);

}  // namespace warpscope

// Compiles a function, and all that it inlines, for AVX2.
#ifdef __x86_64__
#define WARPSCOPE_WIDE [[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]]
#else
#define WARPSCOPE_WIDE [[gnu::flatten]]
#endif
