#include "web/bars.h"

#include "app/controls/layout_controls.h"
#include "base/text.h"
#include "kernels/edits.h"
#include "web/launch_bar.h"

namespace warpscope::web {
namespace {

void draw_lessons(ControlList& bar, AppState& app, const page::Content& content) {
  if (content.scene.text.empty() || content.lesson_names.empty()) return;
  const Presentation* const shown = app.presenter().current();
  std::vector<Message> titles{shown != nullptr ? tr("Leave the lesson") : tr("Choose a lesson…")};
  size_t current = 0;
  for (const std::string& name : content.lesson_names) {
    if (shown != nullptr && shown->lesson->name == name) current = titles.size();
    titles.emplace_back(
        fmt::format("{}. {}", titles.size(),
                    content.lessons.at(name).at(app.appearance().preferences().language).title));
  }
  bar.group(0);
  if (const auto index = bar.choose_among("lesson", current, titles, tr("Lessons"), {}))
    *index == 0 ? app.presenter().end() : app.presenter().start(content.lesson_names[*index - 1]);
}

void draw_slides(ControlList& bar, AppState& app) {
  Presenter& presenter = app.presenter();
  bar.group(0);
  if (bar.button(tr("Back"), tr("The slide before (left arrow, Page Up)")))
    presenter.turn_slide(-1);
  if (bar.button(tr("Next"), tr("The next slide (right arrow, Page Down)"), true))
    presenter.turn_slide(1);
  const Presentation& shown = *presenter.current();
  std::vector<Message> titles;
  for (const LessonStep& step : shown.lesson->steps) {
    // A title would often give its question's answer away.
    const bool is_asked = shown.slide() == Slide{titles.size(), true};
    titles.emplace_back(fmt::format("{}. {}", titles.size() + 1, is_asked ? "…" : step.title));
  }
  if (const auto index = bar.choose_among("slide", shown.slide().step, titles, tr("Slides"), {}))
    presenter.go_to_step(*index);
}

void draw_views(ControlList& bar, AppState& app) {
  const Layout layout = app.layout();
  std::vector<std::string> names = view_names({layout.page, {}});
  if (!layout.only.empty() && std::ranges::count(names, layout.only) == 0)
    names.push_back(layout.only);
  names.insert(names.begin(), "");
  std::vector<Message> titles;
  titles.reserve(names.size());
  for (const std::string& name : names)
    titles.push_back(name.empty() ? tr("All views") : find_view(name).title);
  bar.group(0);
  if (const auto index =
          bar.choose_among("view", std::ranges::find(names, layout.only) - names.begin(), titles,
                           tr("Give one view all the room"), {}))
    app.set_layout({layout.page, names[*index]});
}

/// The source's own buttons are too small for a finger, and out of the keyboard's reach.
void draw_barriers(ControlList& bar, AppState& app) {
  const auto kernel = app.scene().config.kernel;
  const auto lines = split(kernel->source, '\n');
  for (int line = 1; line <= std::ssize(lines); ++line) {
    if (lines[line - 1].find("__syncthreads") == std::string::npos) continue;
    const Barrier barrier = barrier_on(kernel->source, line);
    if (barrier == Barrier::none) continue;
    bar.group(0);
    if (bar.check(tr("barrier on line {}", line), tr("Take it out, and see what goes wrong"),
                  barrier == Barrier::present))
      select(app, {.action = ToggleBarrier{line}});
  }
}

void draw_more(ControlList& bar, AppState& app, const page::Content& content) {
  Appearance& appearance = app.appearance();
  const Presentation* const shown = app.presenter().current();
  if ((shown == nullptr || shown->step().shown) && app.scene().config.kernel->has_size())
    draw_size_form(bar, app);
  bar.group(0);
  if (shown == nullptr &&
      bar.button(tr("Compare"), tr("Pin this launch on the left, and change the other (C)"),
                 app.pinned() != nullptr))
    toggle_pin(app);
  // The page itself acts on these.
  bar.button(tr("Save as PNG"), tr("A picture for a slide"), false, "save.png");
  bar.button(tr("Save as SVG"), tr("A picture for a slide"), false, "save.svg");
  bar.button(tr("Full screen"), "", false, "full-screen");
  bar.group(0);
  if (bar.check(tr("Projector mode"), "", appearance.preferences().projector))
    appearance.prefer([](Preferences& chosen) { chosen.projector = !chosen.projector; });
  if (bar.check(tr("Dark theme"), "", appearance.preferences().dark))
    appearance.prefer([](Preferences& chosen) { chosen.dark = !chosen.dark; });
  const bool has_one_language =
      !content.lessons.empty() && content.lessons.begin()->second.size() == 1;
  if (!has_one_language && bar.button(appearance.name_of_next_language(), "", false, "language"))
    appearance.next_language();
}

void draw_status(ControlList& bar, AppState& app) {
  const Notice notice = app.notice();
  const Results& results = app.results();
  if (!notice.text.empty()) return bar.label(notice.text);
  if (const Answer* const answer = results.answer.current(); answer != nullptr && app.scene().asked)
    return draw_answer(bar, app, Answer(*answer));
  const CheckResult* const check_result = results.check_result.current();
  if (check_result != nullptr && !check_result->reports.empty() &&
      app.presenter().current() == nullptr && (needs_of(app.layout()) & needs_check) == 0 &&
      bar.button(counted(check_result->reports.size(), "Show {} finding", "Show {} findings"), "",
                 true, "findings"))
    app.set_layout({Page::check, {}});
}

}  // namespace

Json draw_bars(AppState& app, const page::Content& content, CarriedLaunches& carried, Use use) {
  ControlList bar(app, std::move(use));
  Json bars;
  const auto is_presenting = [&] { return app.presenter().current() != nullptr; };
  draw_lessons(bar, app, content);
  if (is_presenting()) {
    draw_slides(bar, app);
  } else {
    bar.group(0);
    draw_pages(bar, app);
    draw_views(bar, app);
    draw_kernel(bar, app, carried);
  }
  bars["top"] = bar.take();
  const bool has_scene = !is_presenting() || app.presenter().current()->step().shown;
  if (has_scene) {
    draw_block(bar, app, carried);
    draw_card(bar, app, carried);
    draw_options(bar, app, carried);
    bar.group(0);
    if (is_presenting()) draw_play_buttons(bar, app);
  }
  bars["launch"] = bar.take();
  draw_more(bar, app, content);
  bars["more"] = bar.take();
  if (!is_presenting()) {
    draw_layout_controls(bar, app, false);
    if (app.layout().page == Page::check) draw_barriers(bar, app);
  }
  bars["bottom"] = bar.take();
  draw_status(bar, app);
  bars["status"] = bar.take();
  return bars;
}

}  // namespace warpscope::web
