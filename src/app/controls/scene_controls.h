#pragma once

#include "app/actions.h"
#include "app/controls/controls.h"

/// Controls that several bars use.
namespace warpscope {

/// A checkbox for the scene's option with this key.
void describe_flag(Controls& bar, AppState& app, const Message& text, std::string_view key,
                   const Message& tooltip);
/// A dropdown for the scene's option with this key. `names` are the labels of its choices.
void describe_choice(Controls& bar, AppState& app, const std::string& key,
                     const std::vector<Message>& names, const Message& tooltip);
/// Parses what the user has typed. `what` names the quantity in the error message.
uint32_t whole_number(const std::string& text, const Message& what);

void describe_layout_tabs(Controls& bar, AppState& app);
/// Says which thread wrote the selected element and which threads read it, with a button that goes
/// to each access.
void describe_answer(Controls& bar, AppState& app, const AccessHistory& answer);

}  // namespace warpscope
