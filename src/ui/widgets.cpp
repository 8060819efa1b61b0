#include "ui/widgets.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/actions.h"
#include "base/text.h"
#include "platform/encoding.h"
#include "ui/painter.h"

namespace warpscope::ui {
namespace {

/// ImGui shows nothing of a label after "##", and takes that part only as the identity.
std::string hidden_label(const char* id) { return std::string("##") + id; }

float room_in_row() {
  return ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x -
         ImGui::GetItemRectMax().x;
}
float text_width(const std::string& text) {
  return ImGui::CalcTextSize(text.c_str(), nullptr, true).x;
}
float button_width(const std::string& text) {
  return text_width(text) + 2 * ImGui::GetStyle().FramePadding.x;
}

/// Draws the mark of a control that opens something below it. The control ends at `corner`.
void draw_chevron(ImDrawList& list, ImVec2 corner) {
  const float em = ImGui::GetFontSize();
  const ImVec2 tip{corner.x - 0.62F * em, corner.y - ImGui::GetFrameHeight() / 2 + 0.13F * em};
  for (const float side : {-1.0F, 0.0F, 1.0F})
    list.PathLineTo({tip.x + 0.22F * em * side, tip.y - 0.22F * em * std::abs(side)});
  list.PathStroke(ImGui::GetColorU32(ImGuiCol_TextDisabled), 0.09F * em);
}

void draw_icon(Icon icon) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  const float unit = 0.3F * ImGui::GetFontSize();
  const float sign = icon == Icon::back ? -1 : 1;
  const auto at = [&](float x, float y) {
    return ImVec2{corner.x + size.x / 2 + sign * x * unit, corner.y + size.y / 2 + y * unit};
  };
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  if (icon == Icon::play)
    return list.AddTriangleFilled(at(-0.8F, -1.1F), at(1.1F, 0), at(-0.8F, 1.1F), ink);
  if (icon == Icon::pause) {
    for (const float x : {-0.9F, 0.25F}) list.AddRectFilled(at(x, -1), at(x + 0.65F, 1), ink);
    return;
  }
  for (const ImVec2 point : {at(-0.5F, -1), at(0.5F, 0), at(-0.5F, 1)}) list.PathLineTo(point);
  list.PathStroke(ink, 0.4F * unit);
}

}  // namespace

void begin_bar(const char* name, std::optional<float> above_bottom) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, above_bottom ? size.y - *above_bottom : 0}, ImGuiCond_Always,
                          {0, above_bottom ? 1.0F : 0.0F});
  ImGui::SetNextWindowSize({size.x, 0});
  ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding,
                       ImGui::GetStyle().WindowPadding.y * (above_bottom ? 0.5F : 1));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
}

float end_bar() {
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  return height;
}

void begin_dialog(const char* name, bool takes_tab) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 2);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                      {ImGui::GetFontSize(), 0.6F * ImGui::GetFontSize()});
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar |
                   (takes_tab ? ImGuiWindowFlags_NoNavFocus : ImGuiWindowFlags_NoNav));
  ImGui::PopStyleVar(2);
  // The rest of the window is dimmed, so that the dialog is not mistaken for a view.
  const ImVec2 start = ImGui::GetWindowPos();
  const ImVec2 end{start.x + ImGui::GetWindowWidth(), start.y + ImGui::GetWindowHeight()};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRectFullScreen();
  for (const auto& [from, to] : {std::pair<ImVec2, ImVec2>{{0, 0}, {size.x, start.y}},
                                 {{0, start.y}, {start.x, end.y}},
                                 {{end.x, start.y}, {size.x, end.y}},
                                 {{0, end.y}, size}})
    list.AddRectFilled(from, to, IM_COL32(0, 0, 0, 70));
  list.PopClipRect();
}

void show_tooltip(const std::string& text, std::optional<double> bottom) {
  if (text.empty()) return;
  if (const ImGuiIO& io = ImGui::GetIO(); bottom) {
    const float height =
        ImGui::CalcTextSize(text.c_str(), nullptr, false, 28 * ImGui::GetFontSize()).y +
        2 * ImGui::GetStyle().WindowPadding.y;
    ImGui::SetNextWindowPos({io.MousePos.x, std::max(static_cast<float>(*bottom), height)},
                            ImGuiCond_Always, {io.MousePos.x / io.DisplaySize.x, 1});
  }
  if (!ImGui::BeginTooltip()) return;
  ImGui::PushTextWrapPos(28 * ImGui::GetFontSize());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void show_heading(const std::string& text, float scale) {
  ImGui::PushFont(imgui_font(Font::bold), scale * ImGui::GetStyle().FontSizeBase);
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopFont();
}

bool list_row(const std::string& number, const std::string& text, bool is_selected) {
  const float indent = number.empty() ? 0 : text_width("888");
  const float width = ImGui::GetContentRegionAvail().x - indent;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool is_clicked = ImGui::Selectable(
      "", is_selected, 0, {0, ImGui::CalcTextSize(text.c_str(), nullptr, false, width).y});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText({corner.x + text_width("88") - text_width(number), corner.y},
               ImGui::GetColorU32(ImGuiCol_TextDisabled), number.c_str());
  list.AddText(nullptr, 0, {corner.x + indent, corner.y}, ImGui::GetColorU32(ImGuiCol_Text),
               with_joined_accents(text).c_str(), nullptr, width);
  return is_clicked;
}

void ImguiControls::explain(const Message& tooltip) const {
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
    show_tooltip(app_.appearance().say(tooltip));
}

void ImguiControls::group(float width) {
  gap_ = 0.9F * ImGui::GetFontSize();
  starts_group_ = true;
  if (!starts_row_ && room_in_row() < width * ImGui::GetFontSize() + gap_) starts_row_ = true;
}

void ImguiControls::align_right(const std::vector<Message>& buttons) {
  float width = ImGui::GetFontSize();  // The menu's button also has a chevron.
  for (const Message& words : buttons)
    width += button_width(app_.appearance().say(words)) + ImGui::GetStyle().ItemSpacing.x;
  gap_ = std::max(room_in_row() - width, 0.0F);
}

void ImguiControls::place(float pixels) {
  const float spacing = ImGui::GetStyle().ItemSpacing.x + std::exchange(gap_, 0);
  const bool has_rule = std::exchange(starts_group_, false);
  if (std::exchange(starts_row_, false) || room_in_row() < pixels + spacing) return;
  ImGui::SameLine(0, spacing);
  if (!has_rule) return;
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float x = std::round(at.x - spacing / 2);
  ImGui::GetWindowDrawList()->AddRectFilled({x, at.y + 2},
                                            {x + 1, at.y + ImGui::GetFrameHeight() - 2},
                                            ImGui::GetColorU32(ImGuiCol_Separator));
}

void ImguiControls::label(const Message& words) {
  const std::string text = app_.appearance().say(words);
  place(text_width(text));
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(text.c_str());
}

void ImguiControls::caption(const Message& words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  label(words);
  ImGui::PopStyleColor();
}

void ImguiControls::form_row(const Message& words, float width) {
  new_row();
  caption(words);
  ImGui::SameLine(std::max(width * ImGui::GetFontSize(),
                           ImGui::GetItemRectSize().x + 2 * ImGui::GetFontSize()));
  new_row();
}

bool ImguiControls::button(const Message& words, const Message& tooltip, bool is_main,
                           const char* id) {
  const std::string text =
      app_.appearance().say(words) + (id != nullptr ? "###" + std::string(id) : "");
  place(button_width(text));
  if (is_main) {
    for (const ImGuiCol part :
         {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_Border})
      ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(ImGuiCol_CheckMark));
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_WindowBg));
  }
  const bool is_pressed = ImGui::Button(text.c_str());
  ImGui::PopStyleColor(is_main ? 5 : 0);
  explain(tooltip);
  return is_pressed;
}

bool ImguiControls::tab(const Message& words, const Message& tooltip, bool is_current) {
  const std::string text = app_.appearance().say(words);
  ImGui::PushFont(imgui_font(Font::bold), 0);
  place(button_width(text));
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_Border}) ImGui::PushStyleColor(part, 0U);
  ImGui::PushStyleColor(
      ImGuiCol_Text, ImGui::GetColorU32(is_current ? ImGuiCol_CheckMark : ImGuiCol_TextDisabled));
  const bool is_pressed = ImGui::Button(text.c_str());
  ImGui::PopStyleColor(3);
  ImGui::PopFont();
  if (const ImVec2 end = ImGui::GetItemRectMax(); is_current) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        {ImGui::GetItemRectMin().x, end.y - 0.14F * ImGui::GetFontSize()}, end,
        ImGui::GetColorU32(ImGuiCol_CheckMark));
  }
  explain(tooltip);
  return is_pressed;
}

bool ImguiControls::checkbox(const Message& words, const Message& tooltip, bool is_on) {
  const std::string text = app_.appearance().say(words);
  place(text_width(text) + ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x);
  const bool is_pressed = ImGui::Checkbox(text.c_str(), &is_on);
  explain(tooltip);
  return is_pressed;
}

bool ImguiControls::icon_button(const char* id, Icon icon, const Message& tooltip) {
  const float width = 1.3F * ImGui::GetFrameHeight();
  place(width);
  const bool is_pressed = ImGui::Button(hidden_label(id).c_str(), {width, 0});
  draw_icon(icon);
  explain(tooltip);
  return is_pressed;
}

void ImguiControls::panel(const ControlPanel& about,
                          const std::function<void(Controls&)>& describe) {
  const auto& [id, name, words, tooltip] = about;
  if (!name.empty()) caption(name);
  const std::string text = app_.appearance().say(words);
  const float width = button_width(text) + 0.8F * ImGui::GetFontSize();
  place(width);
  ImGui::PushStyleVarX(ImGuiStyleVar_ButtonTextAlign, 0);
  if (ImGui::Button((text + "###" + id).c_str(), {width, 0})) ImGui::OpenPopup(id);
  ImGui::PopStyleVar();
  const ImVec2 end = ImGui::GetItemRectMax();
  draw_chevron(*ImGui::GetWindowDrawList(), end);
  explain(tooltip);
  // The panel opens towards the middle of the window.
  const bool is_right = end.x > 0.7F * ImGui::GetIO().DisplaySize.x;
  ImGui::SetNextWindowPos({is_right ? end.x : end.x - width, end.y + 2}, ImGuiCond_Always,
                          {is_right ? 1.0F : 0.0F, 0});
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y - end.y - 4});
  if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar)) return;
  ImguiControls content(app_);
  describe(content);
  ImGui::EndPopup();
}

void ImguiControls::menu_separator() { ImGui::Separator(); }

bool ImguiControls::menu_item(const char* /*id*/, const Message& words, const Message& shortcut,
                              std::optional<bool> is_on) {
  return ImGui::MenuItem(app_.appearance().say(words).c_str(),
                         app_.appearance().say(shortcut).c_str(), is_on.value_or(false));
}

std::optional<size_t> ImguiControls::dropdown(const char* id, const Message& current,
                                              const std::vector<Message>& choices,
                                              const Message& tooltip,
                                              const DropdownDetails& details) {
  const auto& headings = details.headings;
  const std::string text =
      app_.appearance().say(details.short_text.empty() ? current : details.short_text);
  const float width = button_width(text) + 0.8F * ImGui::GetFontSize();
  place(width);
  ImGui::SetNextItemWidth(width);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float most_height =
      std::max(corner.y, ImGui::GetIO().DisplaySize.y - corner.y - 2 * ImGui::GetFrameHeight());
  ImGui::SetNextWindowSizeConstraints({width, 0}, {FLT_MAX, most_height});
  const bool is_open =
      ImGui::BeginCombo(hidden_label(id).c_str(), text.c_str(), ImGuiComboFlags_NoArrowButton);
  draw_chevron(list, {corner.x + width, corner.y + ImGui::GetFrameHeight()});
  std::optional<size_t> chosen;
  if (!is_open) {
    explain(tooltip);
    return chosen;
  }
  for (size_t i = 0; i < choices.size(); ++i) {
    if (headings.contains(i)) show_heading(app_.appearance().say(headings.at(i)), 0.9F);
    ImGui::PushID(static_cast<int>(i));
    const std::string name = (headings.empty() ? "" : "   ") + app_.appearance().say(choices[i]);
    if (ImGui::Selectable(name.c_str(), choices[i] == current,
                          details.disabled.contains(i) ? ImGuiSelectableFlags_Disabled : 0))
      chosen = i;
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return chosen;
}

std::optional<std::string> ImguiControls::text_field(const char* id, const std::string& current,
                                                     float width, const Message& tooltip,
                                                     const Message& hint) {
  const float pixels = std::max(width * ImGui::GetFontSize(),
                                text_width(current) + 2 * ImGui::GetStyle().FramePadding.x + 2);
  place(width > 0 ? pixels : 4 * ImGui::GetFontSize());
  ImGui::SetNextItemWidth(width > 0 ? pixels : -1);
  std::string text = current;
  ImGui::InputTextWithHint(hidden_label(id).c_str(), app_.appearance().say(hint).c_str(), &text,
                           ImGuiInputTextFlags_AutoSelectAll);
  const bool is_done = ImGui::IsItemDeactivatedAfterEdit();
  explain(tooltip);
  return is_done && text != current ? std::optional(text) : std::nullopt;
}

std::optional<double> ImguiControls::slider(const char* id, double value, double least, double most,
                                            float width, const Message& words,
                                            const Message& widest, const Message& tooltip,
                                            bool is_logarithmic) {
  const ImGuiStyle& look = ImGui::GetStyle();
  const float after =
      words.empty() ? 0 : text_width(app_.appearance().say(widest)) + look.ItemInnerSpacing.x;
  place((width > 0 ? width : 4) * ImGui::GetFontSize() + after);
  ImGui::SetNextItemWidth(width > 0 ? width * ImGui::GetFontSize() : -after - 1);
  // ImGui moves the value, and the track and the knob are drawn here.
  constexpr std::array hidden{ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                              ImGuiCol_Border,  ImGuiCol_SliderGrab,     ImGuiCol_SliderGrabActive};
  for (const ImGuiCol part : hidden) ImGui::PushStyleColor(part, 0U);
  const bool has_moved =
      ImGui::SliderScalar(hidden_label(id).c_str(), ImGuiDataType_Double, &value, &least, &most, "",
                          ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat |
                              (is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
  ImGui::PopStyleColor(hidden.size());
  const double share = most <= least    ? 0
                       : is_logarithmic ? std::log(value / least) / std::log(most / least)
                                        : (value - least) / (most - least);
  const float radius =
      look.GrabMinSize / 2 + (ImGui::IsItemHovered() || ImGui::IsItemActive() ? 2.0F : 1.0F);
  const float left = ImGui::GetItemRectMin().x + look.GrabMinSize / 2 + 2;
  const float right = ImGui::GetItemRectMax().x - look.GrabMinSize / 2 - 2;
  const ImVec2 knob{std::lerp(left, right, static_cast<float>(std::clamp(share, 0.0, 1.0))),
                    ImGui::GetItemRectMin().y + ImGui::GetFrameHeight() / 2};
  const float half = 0.11F * ImGui::GetFontSize();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({left, knob.y - half}, {right, knob.y + half},
                     ImGui::GetColorU32(ImGuiCol_Border), half);
  list.AddRectFilled({left, knob.y - half}, {knob.x, knob.y + half},
                     ImGui::GetColorU32(ImGuiCol_SliderGrab), half);
  list.AddCircleFilled(knob, radius, ImGui::GetColorU32(ImGuiCol_SliderGrab));
  explain(tooltip);
  if (!words.empty()) {
    ImGui::SameLine(0, look.ItemInnerSpacing.x);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    list.AddText({corner.x, corner.y + look.FramePadding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                 app_.appearance().say(words).c_str());
    ImGui::Dummy({after - look.ItemInnerSpacing.x, ImGui::GetFrameHeight()});
  }
  return has_moved ? std::optional(value) : std::nullopt;
}

}  // namespace warpscope::ui
