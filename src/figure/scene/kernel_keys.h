#pragma once

#include "base/toml_table.h"
#include "base/toml_writer.h"
#include "experiment/workshop.h"

/// A kernel in a scene file: a built-in one by name, and a user's with all that it is made from.
namespace warpscope::figure {

void write_kernel(TomlWriter& out, const experiment::KernelSpec& kernel);
/// Sources and arrays, of which some are tables inside the table `name`.
void write_kernel_contents(TomlWriter& out, const std::string& name,
                           const experiment::Experiment& launch);

/// `settings` has the macros, folders and card. Where the carried copy of a user's kernel is used,
/// its folders are cleared.
std::shared_ptr<const experiment::KernelSpec> read_kernel(const TomlTable& table,
                                                          experiment::Workshop& workshop,
                                                          experiment::Experiment& settings);

}  // namespace warpscope::figure
