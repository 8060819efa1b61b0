#pragma once

#include "app/annotations.h"
#include "app/appearance.h"
#include "app/autosave.h"
#include "app/background_tasks.h"
#include "app/file_actions.h"
#include "app/kernel_editor.h"
#include "app/kernel_topics.h"
#include "app/lesson_writer.h"
#include "app/notice.h"
#include "app/playback.h"
#include "app/presenter.h"
#include "app/program_runner.h"
#include "app/speaker_screen.h"
#include "app/thumbnails.h"
#include "scene/history.h"
#include "session/follower.h"

namespace warpscope {

/// What the window shows, and the one place where that changes. It knows no toolkit.
class AppState {
 public:
  AppState(Resources& resources, const Fonts& fonts, const Settings& settings,
           std::function<void()> wake);
  AppState(const AppState&) = delete;
  AppState& operator=(const AppState&) = delete;
  ~AppState();

  Resources& resources() const { return resources_; }
  Session& session() { return main_.session; }
  Playback& playback() { return playback_; }
  Presenter& presenter() { return presenter_; }
  Annotations& annotations() { return annotations_; }
  SpeakerScreen& speaker_screen() { return speaker_screen_; }
  LessonWriter& writer() { return writer_; }
  Thumbnails& thumbnails() { return thumbnails_; }
  const std::vector<KernelTopic>& topics() const { return topics_; }
  FileActions& files() { return files_; }
  Appearance& appearance() { return appearance_; }
  KernelEditor& editor() { return editor_; }
  ProgramRunner& programs() { return programs_; }
  BackgroundTasks& tasks() { return tasks_; }

  const Results& results() const { return main_.session.results(); }
  const Results* pinned() const { return pinned_ ? &pinned_->session.results() : nullptr; }
  const Scene& scene() const { return results().scene; }
  const Layout& layout() const { return layout_; }
  Arrangement arrangement() const;
  NeedSet needs() const { return needs_for(scene()); }
  /// Null until the current scene's is there.
  const sim::BlockTrace* trace() const;
  /// The launch of the user's latest file, if there has been one.
  const std::optional<LaunchConfig>& own_launch() const { return own_; }

  Notice notice() const;
  void tell(Notice notice) { notice_ = std::move(notice); }
  /// Runs `action`. If it fails, the notice says why.
  bool attempt(const std::function<void()>& action);

  /// Changes the scene. If the new one cannot run, the old one stays, and the notice says why.
  bool edit(const std::function<void(Scene&)>& change);
  void show(const Arrangement& shown);
  void set_layout(const Layout& layout);
  /// To another moment, which is not noted for undo.
  void move_to(const Scene& scene) { main_.session.show(scene, needs_for(scene)); }
  /// Selects a finding, and goes to its moment once that is known.
  void show_finding(size_t index);

  /// While it goes on, all changes are one for undo().
  void set_gesture(bool goes_on);
  void undo();
  void redo();

  /// See Session::resume_interrupted.
  void resume_interrupted();
  /// Plays on, and takes in finished work.
  void advance(double seconds);
  /// Infinite if nothing will change without an event.
  double seconds_until_change() const;

 private:
  struct Side {
    Side(Resources& resources, std::function<void()> wake)
        : session(resources, {true, std::move(wake)}) {}

    Session session;
    Follower follower;
  };

  NeedSet needs_for(const Scene& scene) const;
  /// Shows it, or fails and changes nothing. It is not noted for undo.
  void arrange(const Arrangement& shown);
  /// Notes that `before` has just been replaced.
  void note_change(Arrangement before);
  void drop_pin();
  void take_launch(const LaunchConfig& launch);
  void update(Side& side);

  Resources& resources_;
  std::function<void()> wake_;
  std::optional<LaunchConfig> own_;
  Layout layout_;
  Notice notice_;
  History history_;
  bool is_in_gesture_ = false;
  bool has_gesture_changed_ = false;

  std::vector<KernelTopic> topics_ = read_kernel_topics(resources_);

  Side main_;
  std::unique_ptr<Side> pinned_;
  Appearance appearance_;
  Playback playback_;
  Presenter presenter_;
  Annotations annotations_{*this};
  SpeakerScreen speaker_screen_;
  LessonWriter writer_;
  Thumbnails thumbnails_;
  FileActions files_;
  KernelEditor editor_;
  ProgramRunner programs_{*this};
  Autosave autosave_;
  BackgroundTasks tasks_;  // last, so that they end before what they use goes
};

}  // namespace warpscope
