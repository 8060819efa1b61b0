#pragma once

#include <nlohmann/json.hpp>

#include "app/app_state.h"
#include "app/controls/controls.h"

namespace warpscope::web {

using Json = nlohmann::json;

/// What the user has done with the control that has this id. `value` is empty for a click.
struct ControlInput {
  std::string id;
  std::string value;
};

/// Renders controls as JSON, from which the page makes HTML. The format is Control in
/// web/src/protocol.ts. To handle an input, the controls are described once more with that input.
class JsonControls final : public Controls {
 public:
  JsonControls(AppState& app, ControlInput input) : app_(app), input_(std::move(input)) {}

  /// Returns the controls that have been described since the last call, apart from panels.
  Json take() { return std::exchange(list_, Json::array()); }
  /// Returns the content of all panels, which a page shows together under "More".
  const Json& panels() const { return panels_; }

  void new_row() override {}
  void group(float width) override;
  void align_right(const std::vector<Message>& /*buttons*/) override {}
  void panel(const ControlPanel& about, const std::function<void(Controls&)>& describe) override;
  void menu_separator() override { group(0); }
  bool menu_item(const char* id, const Message& words, const Message& shortcut,
                 std::optional<bool> is_on) override;
  void label(const Message& words) override;
  void caption(const Message& words) override;
  void form_row(const Message& words, float width) override;
  bool tab(const Message& words, const Message& tooltip, bool is_current) override;
  bool checkbox(const Message& words, const Message& tooltip, bool is_on) override;
  bool icon_button(const char* id, Icon icon, const Message& tooltip) override;
  bool button(const Message& words, const Message& tooltip, bool is_main = false,
              const char* id = nullptr) override;
  std::optional<size_t> dropdown(const char* id, const Message& current,
                                 const std::vector<Message>& choices, const Message& tooltip,
                                 const DropdownDetails& details = {}) override;
  std::optional<std::string> text_field(const char* id, const std::string& current, float width,
                                        const Message& tooltip, const Message& hint = {}) override;
  std::optional<double> slider(const char* id, double value, double least, double most, float width,
                               const Message& words, const Message& widest, const Message& tooltip,
                               bool is_logarithmic = false) override;

 private:
  /// Appends a control, and returns whether the input is for that control.
  bool add(const char* kind, std::string_view id, const Message& words, const Message& tooltip,
           Json more = Json::object());
  std::string say(const Message& words) const { return app_.appearance().say(words); }

  AppState& app_;
  ControlInput input_;
  Json list_ = Json::array();
  Json panels_ = Json::array();
  Message caption_;  ///< The last caption, which names the next control for screen readers.
};

}  // namespace warpscope::web
