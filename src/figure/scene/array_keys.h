#pragma once

#include "base/toml_table.h"
#include "base/toml_writer.h"
#include "experiment/data/array_spec.h"

/// An array in a scene file: its recipe, or else its bytes.
namespace warpscope::figure {

constexpr uint64_t most_carried_array_bytes = 16 << 20;

void write_array(TomlWriter& out, const experiment::ArraySpec& array);
experiment::ArraySpec read_array(const TomlTable& table);

}  // namespace warpscope::figure
