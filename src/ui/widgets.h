#pragma once

#include "app/controls/controls.h"

namespace warpscope {
class AppState;
}

namespace warpscope::ui {

/// Begins an ImGui window as wide as the display. It is at the top, or else its lower edge is
/// `above_bottom` pixels above the display's. end_bar() ends the window and returns its height.
void begin_bar(const char* name, std::optional<float> above_bottom = std::nullopt);
float end_bar();
/// Begins a centred ImGui window that is as large as its content. The caller must call ImGui::End.
void begin_dialog(const char* name, bool takes_tab = false);
/// Shows a tooltip beside the pointer, or else with its lower edge at `bottom`.
void show_tooltip(const std::string& text, std::optional<double> bottom = std::nullopt);

/// Shows bold text that is `scale` times as large as other text.
void show_heading(const std::string& text, float scale = 1.15F);
/// Shows a row of a list, and returns whether it was clicked. Unlike ImGui::Selectable, it gives
/// "##" in the text no special meaning. The caller must push an id for each row.
bool list_row(const std::string& number, const std::string& text, bool is_selected = false);

/// Renders controls with Dear ImGui. They flow like words: one that does not fit starts a new row.
class ImguiControls final : public Controls {
 public:
  explicit ImguiControls(AppState& app) : app_(app) {}

  void new_row() override { starts_row_ = true; }
  void group(float width) override;
  void align_right(const std::vector<Message>& buttons) override;
  void panel(const ControlPanel& about, const std::function<void(Controls&)>& describe) override;
  void menu_separator() override;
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
  void place(float pixels);
  void explain(const Message& tooltip) const;

  AppState& app_;
  bool starts_row_ = true;
  bool starts_group_ = false;
  float gap_ = 0;
};

}  // namespace warpscope::ui
