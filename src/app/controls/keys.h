#pragma once

#include "app/controls/frontend.h"

/// Finds what a key does in the table of key_table.cpp, and makes the help from the same table.
namespace warpscope {

struct KeyPress {
  /// The key's English name as the help shows it, such as "X", "→" or "PgDn". Before the name stand
  /// "Ctrl+" and "Shift+" if those keys are held.
  std::string key;
  bool has_alt = false;
  bool is_repeat = false;
  bool is_typing = false;  ///< A text field has the keyboard.
  bool is_on_start_page = false;
};

void press_key(Frontend& frontend, const KeyPress& press);
/// Returns whether the key would do anything at this moment.
bool is_bound(const Frontend& frontend, const KeyPress& press);
/// All keys that would do anything at this moment. A page leaves the others to the browser.
std::set<std::string> bound_keys(const Frontend& frontend);
/// The press that has the meaning that `key` has outside lessons. In a lesson it may need Alt.
KeyPress with_usual_meaning(const Frontend& frontend, std::string key);

struct KeyHelp {
  std::vector<std::pair<Message, Message>> lines;  ///< The name of each key, and its meaning.
  Message remark;
};

/// In a lesson the keys for the scene are left out, because they would hide the few for slides.
KeyHelp key_help(const Frontend& frontend);

}  // namespace warpscope
