#pragma once

// The window and the page share one description of their controls. A `describe_` function calls
// Controls once for each control, in every frame, and acts at once on what the user has done with
// it. The window implements Controls with Dear ImGui, and the page with a list for its HTML.

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/message.h"

namespace warpscope {

enum class Icon : uint8_t { back, forward, play, pause };

struct DropdownDetails {
  std::map<size_t, Message> headings;  ///< Each stands above the choice with that index.
  std::set<size_t> disabled;           ///< The choices that are shown but cannot be made.
  Message short_text;  ///< A closed dropdown may show this instead of the current choice.
};

/// A group of controls that stays hidden until the user opens it, such as the menu.
struct ControlPanel {
  const char* id;
  Message caption;  ///< Stands before the button that opens the panel. It may be empty.
  Message words;
  Message tooltip;
};

/// The renderer of a bar, a form or a menu. Each call shows one control, and returns what the user
/// has just done with it. An `id` must be unique on screen. Widths are in heights of the font.
class Controls {
 public:
  virtual ~Controls() = default;

  virtual void new_row() = 0;
  /// Starts a group of controls, and keeps the next `width` together in one row.
  virtual void group(float width) = 0;
  /// Leaves a gap, so that the next buttons, which have these labels, end at the right edge.
  virtual void align_right(const std::vector<Message>& buttons) = 0;
  virtual void label(const Message& words) = 0;
  /// Names the controls that follow.
  virtual void caption(const Message& words) = 0;
  /// Starts a row of a form with a caption. The row's controls begin at `width`.
  virtual void form_row(const Message& words, float width) = 0;
  /// Calls `describe` for the panel's content whenever that can be seen.
  virtual void panel(const ControlPanel& about, const std::function<void(Controls&)>& describe) = 0;
  virtual void menu_separator() = 0;

  // Each of these returns whether the control was clicked.
  virtual bool tab(const Message& words, const Message& tooltip, bool is_current) = 0;
  virtual bool checkbox(const Message& words, const Message& tooltip, bool is_on) = 0;
  virtual bool icon_button(const char* id, Icon icon, const Message& tooltip) = 0;
  /// A button whose words change needs an `id`.
  virtual bool button(const Message& words, const Message& tooltip, bool is_main = false,
                      const char* id = nullptr) = 0;
  /// An item with a value for `is_on` has a check mark.
  virtual bool menu_item(const char* id, const Message& words, const Message& shortcut = {},
                         std::optional<bool> is_on = {}) = 0;

  /// Returns the index of the choice that was just made.
  virtual std::optional<size_t> dropdown(const char* id, const Message& current,
                                         const std::vector<Message>& choices,
                                         const Message& tooltip,
                                         const DropdownDetails& details = {}) = 0;
  /// Returns the new text when the user presses Enter or leaves the field. A width of 0 takes the
  /// rest of the row, and `hint` is shown while the field is empty.
  virtual std::optional<std::string> text_field(const char* id, const std::string& current,
                                                float width, const Message& tooltip,
                                                const Message& hint = {}) = 0;
  /// Returns the new value. A width of 0 takes the rest of the row. `words` stand after the slider,
  /// in the room that `widest` needs.
  virtual std::optional<double> slider(const char* id, double value, double least, double most,
                                       float width, const Message& words, const Message& widest,
                                       const Message& tooltip, bool is_logarithmic = false) = 0;
};

}  // namespace warpscope
