#pragma once

#include "app/actions.h"
#include "app/controls/controls.h"

/// Controls that the window and a page both have.
namespace warpscope {

void describe_flag(Controls& bar, AppState& app, const Message& text, std::string_view key,
                   const Message& tooltip);
/// `names` are those of the option's choices.
void describe_choice(Controls& bar, AppState& app, const std::string& key,
                     const std::vector<Message>& names, const Message& tooltip);
uint32_t whole_number(const std::string& text, const Message& what);

void describe_layout_tabs(Controls& bar, AppState& app);
/// "Who wrote this, and who read it?", with a button that jumps to each.
void describe_answer(Controls& bar, AppState& app, const Answer& answer);

}  // namespace warpscope
