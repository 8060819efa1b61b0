#pragma once

#include "app/app_state.h"
#include "draw/hover.h"

namespace warpscope {

/// What a click, a control or a key can do to the launch and to the selection.

/// The element of `values` after `current`, or before it for a `sign` of -1. The ends wrap around.
template <class Value>
Value cycled(const std::vector<Value>& values, const auto& current, int sign) {
  const auto count = std::ssize(values);
  return values[(std::ranges::find(values, current) - values.begin() + count + sign) % count];
}

/// As a click on that place does.
void select(AppState& app, const Hover& hover);
/// By its key; see SceneOption.
void set_option(AppState& app, std::string_view key, const std::string& value);
/// To its next value, or its previous one for a `sign` of -1. It is a flag or a choice.
void cycle_option(AppState& app, std::string_view key, int sign = 1);

void set_block(AppState& app, Dim3 block);
/// Adds threads along x and y to `from`, as far as the kernel and the card allow.
void grow_block(AppState& app, Dim3 from, Point growth);
/// Replaces the macro that `define`, which has the form NAME=VALUE, names.
void set_macro(LaunchConfig& config, const std::string& define);
/// The launch of the user's latest kernel if that is called `name`, or else the built-in kernel's
/// default launch.
LaunchConfig launch_of_kernel(AppState& app, const std::string& name);
void choose_kernel(AppState& app, const std::string& name);
void toggle_pin(AppState& app);
/// Opens a kernel, a scene, a lesson or a recording, according to the extension of `file`.
void open_file(AppState& app, const fs::path& file);

}  // namespace warpscope
