#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpscope {

/// What a command line of nvcc asks for.
struct NvccLine {
  enum class Goal : uint8_t {
    program,
    objects,
    device_link,
    other,  ///< Something that does not run, such as PTX or nvcc's version.
  };

  Goal goal = Goal::program;
  std::vector<std::string> sources;
  std::vector<std::string> compiling;     ///< The options that are passed on to nvcc.
  std::vector<std::string> dependencies;  ///< The options that write a Makefile's rules.
  std::vector<std::string> linking;       ///< The objects, libraries and options for the linker.
  std::vector<std::string> assembling;    ///< The options that `compiling` passes to ptxas.
  std::vector<std::string> header_folders;
  std::vector<std::string> library_folders;
  std::string output;
  std::string language;  ///< The value of -x.
  // The values of -arch, -code and -gencode.
  std::string architecture;
  std::vector<std::string> codes;
  std::vector<std::string> gencodes;
  bool keeps_files = false;
  std::string kept_folder;

  /// Whether ptxas is to print each kernel's registers and memory.
  bool reports_resources() const;
  /// Returns `dependencies`, with the names that nvcc would derive from `object`.
  std::vector<std::string> rule_options_for(const std::string& object) const;
};

/// Leaves out NVIDIA's libraries, and the options that would keep the PTX from the emulator.
NvccLine parse_nvcc_line(const std::vector<std::string>& words);

constexpr const char* prepended_flags_variable = "NVCC_PREPEND_FLAGS";
constexpr const char* appended_flags_variable = "NVCC_APPEND_FLAGS";

/// Returns `words`, with the options that nvcc would take from those variables and from
/// --options-file.
std::vector<std::string> with_indirect_options(std::vector<std::string> words,
                                               const std::filesystem::path& folder);

bool is_source_name(const std::string& word);

/// nvcc passes its arguments through a shell. This fails for one that the shell would interpret.
void check_safe_for_shell(const std::string& word);

}  // namespace warpscope
