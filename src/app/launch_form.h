#pragma once

#include <map>
#include <string>

#include "kernels/arguments.h"

namespace warpscope {

/// What the user has typed about running their file. An empty text takes the default.
struct LaunchForm {
  std::string entry;
  std::string grid;
  std::string block;
  std::string shared;
  std::string expect;
  std::map<std::string, std::string> arguments;  ///< by the parameter's name
  bool operator==(const LaunchForm&) const = default;
};

/// The form that gives `launch` again.
LaunchForm form_of(const LaunchConfig& launch);

/// The kernel of `summary` that `entry` means, or else its first; null if it has none.
const KernelSummary* chosen_kernel(const SourceSummary& summary, const std::string& entry);
/// A parameter's key in LaunchForm::arguments.
std::string argument_key(const KernelSummary& kernel, size_t parameter);

/// Compiles `text` as the file's content, and fills in the form.
LaunchConfig launch_of(Compiler& compiler, FileRequest request, const LaunchForm& form,
                       const LaunchConfig& settings, const std::stop_token& stop);

/// The form is kept in `store`. A missing file is an empty form.
LaunchForm read_form(const fs::path& store);
void write_form(const fs::path& store, const LaunchForm& form);

}  // namespace warpscope
