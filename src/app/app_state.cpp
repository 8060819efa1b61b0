#include "app/app_state.h"

#include <cmath>
#include <utility>

#include "base/text.h"
#include "kernels/edits.h"
#include "scene/edits.h"
#include "scene/moves.h"
#include "views/suit_layout.h"

namespace warpscope {

AppState::AppState(Resources& resources, const Fonts& fonts, const Settings& settings,
                   std::function<void()> wake)
    : resources_(resources),
      wake_(std::move(wake)),
      main_(resources, wake_),
      appearance_(*this, resources.data_folder(), settings.config_folder, settings.preferences),
      playback_(*this),
      presenter_(*this, resources.executor(), fonts, settings, wake_),
      speaker_screen_(*this, resources.executor(), fonts, wake_),
      writer_(*this, settings.state_folder),
      thumbnails_(resources, fonts, wake_),
      files_(*this, fonts, settings),
      editor_(resources, settings.state_folder, wake_),
      autosave_(resources, settings.state_folder),
      tasks_(resources.executor(), wake_) {
  resources.profiles();  // a mistake in one is reported now, not when the toolbar lists them
  playback_.set_playing(settings.playing);
  arrange(settings.shown);
  if (!settings.named_file.empty()) files_.note_recent(settings.named_file);

  std::vector<Message> notes = settings.shown.notes;
  // A GPU that is there but cannot be used is worth a word; having none is not.
  if (scene().backend == Backend::automatic && !resources.devices().driver.empty() &&
      !resources.devices().problem.empty())
    notes.push_back(resources.devices().problem);
  notice_ = {join(notes, "\n"), !notes.empty()};
  if (settings.lesson) {
    const Notice said = notice_;
    presenter_.present(shared(*settings.lesson), 0);
    if (notice_.text.empty()) notice_ = said;
  }
  if (!settings.own_file.empty()) attempt([&] { editor_.open(settings.own_file); });
}

AppState::~AppState() {
  resources_.compiler().stop_compiling();
  autosave_.keep_now(arrangement());
}

Arrangement AppState::arrangement() const {
  return {scene(), pinned_ ? std::optional(pinned_->session.results().scene) : std::nullopt,
          layout_};
}

const sim::BlockTrace* AppState::trace() const {
  return results().analysis.is_current ? &results().analysis.value->trace : nullptr;
}

Notice AppState::notice() const {
  if (programs_.is_running()) return programs_.notice();
  SourceCompiler& compiler = resources_.compiler();
  // Most end before anybody could read this.
  if (const auto seconds = compiler.seconds_compiling(); seconds >= 1) {
    return {tr("Compiling for {:.0f} s, of at most {:g} s.", std::floor(*seconds),
               compiler.time_limit()),
            false, tr("Stop compiling"), [&compiler] { compiler.stop_compiling(); }};
  }
  if (!notice_.text.empty()) return notice_;
  if (editor_.document().has_conflict())
    return {
        tr("The file has changed, and the editor has unsaved text. Choose in the editor (Ctrl+E)."),
        true};
  if (const Problem& problem = editor_.problem(); !problem.empty())
    return {.text = problem.message, .is_problem = true, .is_about_editor = true};
  // The other parts' views say it themselves.
  const Problem problem = results().problem_among(
      needs_cpu | (needs_of(layout_) & (needs_analysis | needs_outcome | needs_residency |
                                        needs_schedule | needs_transfer)));
  return {problem.message, !problem.empty()};
}

NeedSet AppState::needs_for(const Scene& scene) const {
  NeedSet needs = needs_of(layout_);
  if (const Presentation* const shown = presenter_.current()) needs |= shown->step().needs();
  // Its findings are worth a word on any page.
  if (!scene.config.kernel->is_trusted()) needs |= needs_check;
  return needs;
}

void AppState::arrange(const Arrangement& shown) {
  const Layout old = std::exchange(layout_, shown.layout);
  try {
    if (shown.pinned) resolve(shown.pinned->config);
    main_.session.show(shown.scene, needs_for(shown.scene));
  } catch (const Error&) {
    layout_ = old;
    throw;
  }
  if (scene().config.kernel->manifest.empty()) own_ = scene().config;
  editor_.follow(scene().config);
  if (!shown.pinned) return drop_pin();
  auto side = pinned_ ? nullptr : std::make_unique<Side>(resources_, wake_);
  (pinned_ ? pinned_ : side)->session.show(*shown.pinned, needs_for(*shown.pinned));
  if (side) pinned_ = std::move(side);
}

void AppState::drop_pin() {
  if (!pinned_) return;
  // Its jobs may be in the middle of a compilation, which cannot be cut short.
  tasks_.start([old = std::shared_ptr<Side>(std::move(pinned_))](const std::stop_token&) mutable {
    old.reset();
    return BackgroundTasks::Sequel();
  });
}

bool AppState::attempt(const std::function<void()>& action) {
  try {
    notice_ = {};
    action();
    return true;
  } catch (const std::exception& problem) {
    notice_ = {message_of(problem), true};
    return false;
  }
}

void AppState::note_change(Arrangement before) {
  Arrangement now = arrangement();
  if (now.scene == before.scene && now.pinned == before.pinned && now.layout == before.layout)
    return;
  history_.note(std::move(before), std::exchange(has_gesture_changed_, is_in_gesture_));
  autosave_.keep_soon(std::move(now));
}

void AppState::show(const Arrangement& shown) {
  Arrangement before = arrangement();
  attempt([&] { arrange(shown); });
  note_change(std::move(before));
}

bool AppState::edit(const std::function<void(Scene&)>& change) {
  Arrangement before = arrangement();
  const bool has_worked = attempt([&] {
    Arrangement changed = before;
    change(changed.scene);
    forget_details(changed.scene, scene());
    arrange(changed);
  });
  note_change(std::move(before));
  return has_worked;
}

void AppState::set_gesture(bool goes_on) {
  is_in_gesture_ = goes_on;
  main_.session.set_gesture(goes_on);
  has_gesture_changed_ = has_gesture_changed_ && goes_on;
}

void AppState::undo() {
  if (const auto earlier = history_.undo(arrangement())) attempt([&] { arrange(*earlier); });
  autosave_.keep_soon(arrangement());
}

void AppState::redo() {
  if (const auto later = history_.redo(arrangement())) attempt([&] { arrange(*later); });
  autosave_.keep_soon(arrangement());
}

void AppState::take_launch(const LaunchConfig& launch) {
  // What follows from a drag belongs to it.
  has_gesture_changed_ = has_gesture_changed_ ||
                         (scene().config.kernel->source == launch.kernel->source &&
                          scene().config.kernel->argument_texts == launch.kernel->argument_texts &&
                          scene().config.block == launch.block);
  const Notice said = notice_;
  const std::vector<Message> notes = notes_on(launch);
  const bool has_new_notes = !notes.empty() && notes != notes_on(scene().config);
  const bool has_worked = edit([&](Scene& changed) {
    if (!launch.kernel->manifest.empty()) {
      changed.config.kernel = launch.kernel;
      return;
    }
    if (launch.kernel->file != changed.config.kernel->file)
      changed.block = changed.thread = first_index;
    const arch::GpuProfile card = changed.config.gpu;
    changed.config = launch;
    changed.config.gpu = card;
    changed.timed_size = launch.size;
  });
  if (has_worked && !said.is_problem) notice_ = said;
  if (has_worked && has_new_notes) notice_ = {join(notes, " ")};
}

void AppState::set_layout(const Layout& layout) {
  Arrangement changed = arrangement();
  if (std::exchange(changed.layout, layout).page != layout.page) {
    suit_layout(changed.scene, layout);
    if (changed.pinned) suit_layout(*changed.pinned, layout);
  }
  show(changed);
}

void AppState::show_finding(size_t index) {
  main_.follower.seek_finding_again();
  edit([&](Scene& changed) {
    if (const CheckResult* const check_result = results().check_result.current())
      select_finding(changed, *check_result, index);
    else
      changed.finding = index;
  });
}

void AppState::update(Side& side) {
  while (const auto next = side.follower.next_scene(side.session.update()))
    side.session.show(*next, needs_for(*next));
}

void AppState::resume_interrupted() {
  main_.session.resume_interrupted();
  if (pinned_) pinned_->session.resume_interrupted();
}

void AppState::advance(double seconds) {
  const auto complain = [&](const std::exception& problem) {
    notice_ = {message_of(problem), true};
  };
  tasks_.collect(complain);
  try {
    if (const auto launch = editor_.update()) take_launch(*launch);
    presenter_.update();
    playback_.advance(seconds);
  } catch (const std::exception& problem) {
    complain(problem);
  }
  main_.session.set_earlier_text(editor_.is_compiling() || !editor_.problem().empty());
  update(main_);
  if (pinned_) update(*pinned_);
}

double AppState::seconds_until_change() const {
  // The status line counts the seconds of a compilation, which any job may start.
  const bool may_compile =
      editor_.is_compiling() || !tasks_.is_idle() || resources_.compiler().seconds_compiling();
  const double clock_tick = speaker_screen_.is_shown() ? 10 : INFINITY;
  return std::min(may_compile ? 0.25 : clock_tick, playback_.seconds_until_change());
}

}  // namespace warpscope
