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
    other,  ///< nothing that runs, such as PTX or the version
  };

  Goal goal = Goal::program;
  std::vector<std::string> sources;
  std::vector<std::string> compiling;     ///< options for nvcc
  std::vector<std::string> dependencies;  ///< those that make it write a Makefile's rules
  std::vector<std::string> linking;       ///< objects, libraries and options for the host compiler
  std::vector<std::string> assembling;    ///< what `compiling` tells ptxas
  std::vector<std::string> header_folders;
  std::vector<std::string> library_folders;
  std::string output;
  std::string language;  ///< of -x
  // The values of -arch, -code and -gencode.
  std::string architecture;
  std::vector<std::string> codes;
  std::vector<std::string> gencodes;
  bool keeps_files = false;
  std::string kept_folder;

  /// Whether ptxas is to print each kernel's registers and memory.
  bool reports_resources() const;
  /// `dependencies`, with the names that nvcc would derive from `object`.
  std::vector<std::string> rule_options_for(const std::string& object) const;
};

/// Leaves out NVIDIA's libraries, and the options that would keep the PTX from the emulator.
NvccLine parse_nvcc_line(const std::vector<std::string>& words);

constexpr const char* prepended_flags_variable = "NVCC_PREPEND_FLAGS";
constexpr const char* appended_flags_variable = "NVCC_APPEND_FLAGS";

/// `words`, with the options that nvcc would take from those variables and from --options-file.
std::vector<std::string> with_indirect_options(std::vector<std::string> words,
                                               const std::filesystem::path& folder);

bool is_source_name(const std::string& word);

/// nvcc hands its words to a shell. This fails for one that the shell would not take as it is.
void check_fit_for_nvcc(const std::string& word);

}  // namespace warpscope
