#include <imgui.h>

#include "app/controls/scene_controls.h"
#include "base/text.h"
#include "ui/controls.h"
#include "ui/painter.h"
#include "ui/widgets.h"

namespace warpscope::ui {
namespace {

/// A compiler can have a great deal to say.
std::string shortened(AppState& app, const Notice& notice, bool has_editor) {
  if (const Problem& problem = app.editor().problem();
      notice.is_about_editor && problem.compile_errors) {
    const Diagnostic first = problem.diagnostics().front();
    const Message start = tr("It does not compile, so the picture is of the text before.");
    return app.appearance().say(
        has_editor ? start : compose("{} {}: {}", start, tr("Line {}", first.line), first.message));
  }
  const std::string words = app.appearance().say(notice.text);
  const auto lines = split(words, '\n');
  return join(std::vector<std::string>(lines.begin(),
                                       lines.begin() + std::min<ptrdiff_t>(std::ssize(lines), 4)),
              "\n");
}

/// A button for what the user most likely wants next. Returns whether there is one.
bool offer_help(Surroundings& around, const Notice& notice) {
  AppState& app = around.app;
  const Results& results = app.results();
  Flow flow(app);
  if (notice.action) {
    if (flow.button(notice.button, "", true)) notice.action();
  } else if (!app.editor().problem().empty() || app.editor().document().has_conflict()) {
    if (around.overlays.shows_editor) return false;
    around.overlays.shows_editor = flow.button(tr("Open the editor"), tr("Ctrl+E"), true);
  } else if (results.is_held_back() ||
             (notice.is_problem && results.device && results.outcome.problem.finding)) {
    if (flow.button(tr("Find it in the emulator"),
                    tr("The emulator names the line and the thread."), true)) {
      app.edit([](Scene& scene) { scene.backend = Backend::emulator; });
      app.set_layout({Page::check, {}});
    }
    if (results.is_held_back() &&
        flow.button(tr("Run it anyway"),
                    tr("A fault on the GPU can stop the drawing in every program.")))
      app.session().run_anyway();
  } else if (results.check_result.is_current && !results.check_result.value->reports.empty() &&
             !results.launch->code.is_trusted && (needs_of(app.layout()) & needs_check) == 0) {
    if (flow.button(counted(results.check_result.value->reports.size(), "Show {} finding",
                            "Show {} findings"),
                    tr("Look for races, bad addresses and other bugs (5)"), true))
      app.set_layout({Page::check, {}});
  } else {
    return false;
  }
  return true;
}

}  // namespace

float draw_status_line(Surroundings& around, const Theme& theme) {
  AppState& app = around.app;
  const Notice notice = app.notice();
  if (around.overlays.start_page && notice.text.empty()) return 0;
  const Answer* const answer = app.results().answer.current();
  const bool shows_answer = notice.text.empty() && answer != nullptr && app.scene().asked;
  if (app.presenter().current() != nullptr && notice.text.empty() && !shows_answer) return 0;
  begin_bar("status", 0);
  if (shows_answer) {
    Flow flow(app);
    draw_answer(flow, app, Answer(*answer));
    return end_bar();
  }
  if (offer_help(around, notice)) ImGui::SameLine();
  const Message& hint =
      tr("Drag a round handle to resize the block. Point at anything, and click to select. M "
         "maximises a view, S saves "
         "a picture, ? lists the keys.");
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text, imgui_colour(notice.is_problem     ? theme.warning
                                                    : notice.text.empty() ? theme.muted
                                                                          : theme.ink));
  ImGui::TextWrapped("%s", shortened(app, notice.text.empty() ? Notice{hint} : notice,
                                     around.overlays.shows_editor)
                               .c_str());
  ImGui::PopStyleColor();
  return end_bar();
}

}  // namespace warpscope::ui
