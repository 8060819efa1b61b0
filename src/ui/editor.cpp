// The kernel's text and its launch, beside the views.

#include <imgui.h>

#include <algorithm>

#include "base/text.h"
#include "ui/overlays.h"
#include "ui/painter.h"
#include "ui/widgets.h"

namespace warpscope::ui {
namespace {

void ask_to_save_copy(Surroundings& around) {
  AppState& app = around.app;
  around.overlays.picker.ask({tr("Save a copy of the kernel"),
                              {".cu"},
                              "my-" + app.editor().document().file().filename().string(),
                              [&app](const fs::path& file) {
                                app.editor().save_copy(file);
                                app.tell({tr("Saved {}", file.string())});
                              }},
                             app.files().folder());
}

void change_document(AppState& app, const std::function<void(Document&)>& change) {
  app.attempt([&] { app.editor().edit(change); });
}

void draw_file_row(Flow& flow, Surroundings& around) {
  AppState& app = around.app;
  const Document& document = app.editor().document();
  ImGui::AlignTextToFramePadding();
  ImGui::Text("%s%s", document.file().filename().c_str(), document.has_unsaved_text() ? " •" : "");
  ImGui::SameLine();
  if (document.has_conflict()) {
    if (flow.button(tr("Overwrite the file"),
                    tr("The file has changed meanwhile. Replace it with this text.")))
      change_document(app, [](Document& text) { text.save(true); });
  } else if (!document.is_protected() &&
             flow.button(tr("Save"), tr("Write the text to its file (Ctrl+S)"))) {
    save_kernel(around);
  }
  if (flow.button(tr("Save a copy…"), tr("Write the text to another file, and go on with that")))
    ask_to_save_copy(around);
  if (document.has_unsaved_text() &&
      flow.button(tr("Take the file's text"), tr("Your unsaved text is put aside, not deleted."))) {
    change_document(app, [&](Document& text) {
      if (const fs::path aside = text.revert(); !aside.empty())
        app.tell({tr("Your text is kept as {}", aside.string())});
    });
  }
  if (flow.button(tr("Find"), tr("Search the text (Ctrl+F)"))) around.overlays.search.open();
  if (flow.button(tr("Close"), tr("Unsaved text stays (Esc)")))
    around.overlays.shows_editor = false;
}

void draw_form(Flow& flow, AppState& app) {
  KernelEditor& editor = app.editor();
  LaunchForm form = editor.form();
  const Launch& launch = *app.results().launch;
  const KernelSummary* const kernel = chosen_kernel(editor.summary(), form.entry);
  const auto field = [&](const char* id, std::string& text, float width, const Message& tooltip,
                         const Message& hint) {
    if (const auto typed = flow.field(id, text, width, tooltip, hint)) text = trim(*typed);
  };
  flow.new_row();
  std::vector<std::string> entries;
  for (const KernelSummary& one : editor.summary().kernels) entries.push_back(one.entry);
  if (const auto index = kernel == nullptr ? std::nullopt
                                           : flow.choose("##entry", kernel->entry,
                                                         {entries.begin(), entries.end()},
                                                         tr("The file's kernels")))
    form = {.entry = entries[*index]};
  const Message& tooltip = tr("Leave it empty for a default that fits the arguments.");
  flow.group(7);
  flow.caption(tr("Grid"));
  field("##grid", form.grid, 3.5F, tooltip, extent_text(launch.grid));
  flow.group(7);
  flow.caption(tr("Block"));
  field("##block", form.block, 3.5F, tooltip, extent_text(launch.block));
  flow.group(9);
  flow.caption(tr("Shared bytes"));
  field("##shared", form.shared, 3, tooltip, std::to_string(launch.shared_bytes));

  const size_t count = kernel == nullptr ? 0 : kernel->parameters.size();
  const float row = ImGui::GetFrameHeightWithSpacing();
  ImGui::BeginChild("arguments", {0, std::min(static_cast<float>(count + 1) * row,
                                              0.3F * ImGui::GetWindowHeight())});
  const float names = 0.42F * ImGui::GetContentRegionAvail().x;
  const auto begin_row = [&](const std::string& name) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(name.c_str());
    ImGui::SameLine(std::max(names, ImGui::GetItemRectSize().x + ImGui::GetFontSize()));
    flow.new_row();
  };
  for (size_t i = 0; i < count; ++i) {
    const std::string key = key_of(*kernel, i);
    const std::vector<std::string>& used = launch.argument_texts;
    std::string text = form.arguments.contains(key) ? form.arguments.at(key) : "";
    begin_row(kernel->parameters[i].type + " " + kernel->parameters[i].name);
    field(("##" + key).c_str(), text, 0,
          tr("A number, a .npy or .csv file, or TYPE[SHAPE]:FILL such as f32[64x64]:iota."),
          i < used.size() ? used[i] : "");
    form.arguments.erase(key);
    if (!text.empty()) form.arguments[key] = text;
  }
  begin_row(app.appearance().say(tr("Expected result")));
  field("##expect", form.expect, 0,
        tr("A .npy or .csv file to compare the output with, or 'product' for A·B."),
        app.appearance().say(tr("a file, or 'product'")));
  ImGui::EndChild();
  if (form != editor.form()) editor.set_form(form);
}

void draw_text(AppState& app, const Theme& theme, Search& search) {
  constexpr size_t most_errors = 3;
  const std::vector<Diagnostic> errors = app.editor().problem().diagnostics();
  std::vector<std::string> messages;
  for (const Diagnostic& error : std::span(errors).first(std::min(errors.size(), most_errors)))
    messages.push_back(app.appearance().say(
        error.line > 0 ? compose("{}: {}", tr("Line {}", error.line), error.message)
                       : error.message));
  const std::string below = join(messages, "\n").substr(0, 600);
  const float below_height =
      below.empty()
          ? 0
          : ImGui::CalcTextSize(below.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y +
                ImGui::GetStyle().ItemSpacing.y;

  CodeLook look{.theme = theme, .room_below = below_height};
  for (const Diagnostic& error : errors) look.wrong_lines.insert(error.line);
  if (const auto typed = code_area(app, app.editor().document().text(), look, search))
    change_document(app, [&](Document& document) { document.type(*typed); });
  ImGui::PushStyleColor(ImGuiCol_Text, imgui_colour(theme.warning));
  if (!below.empty()) ImGui::TextWrapped("%s", below.c_str());
  ImGui::PopStyleColor();
}

}  // namespace

void save_kernel(Surroundings& around) {
  AppState& app = around.app;
  if (app.editor().document().is_protected()) return ask_to_save_copy(around);
  change_document(app, [&](Document& document) {
    document.save(false);
    app.tell({tr("Saved {}", document.file().string())});
  });
}

void begin_editor(const Rect& area) {
  ImGui::SetNextWindowPos({static_cast<float>(area.x), static_cast<float>(area.y)});
  ImGui::SetNextWindowSize({static_cast<float>(area.w), static_cast<float>(area.h)});
  ImGui::Begin("editor", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
}

void draw_editor(Surroundings& around, const Rect& area, const Theme& theme) {
  AppState& app = around.app;
  // Typing would replace a draft that has not been taken up.
  if (app.editor().document().may_have_draft()) {
    change_document(app, [&](Document& document) {
      if (document.resume_draft()) app.tell({tr("The text that you had not saved is back.")});
    });
  }
  begin_editor(area);
  Flow flow(app);
  draw_file_row(flow, around);
  if (app.editor().has_form()) draw_form(flow, app);
  draw_text(app, theme, around.overlays.search);
  ImGui::End();
}

}  // namespace warpscope::ui
