#pragma once

#include "app/kernel_editor.h"
#include "app/playback.h"
#include "scene/programs.h"

namespace warpscope {

/// Runs the user's whole program when asked to, and brings its launches into the scene.
class ProgramRunner {
 public:
  ProgramRunner(Resources& resources, BackgroundTasks& tasks, NoticeBoard& notices,
                Workspace& workspace, Playback& playback, KernelEditor& editor)
      : resources_(resources),
        tasks_(tasks),
        notices_(notices),
        workspace_(workspace),
        playback_(playback),
        editor_(editor) {}

  /// That of the scene, or else the editor's file alone.
  ProgramCommand command() const;
  void set_arguments(std::vector<std::string> arguments);
  bool checks = true;

  /// Afterwards `wanted` is shown, however much data it has.
  void run(std::optional<size_t> wanted = std::nullopt);
  void stop() { stop_.request_stop(); }
  bool is_running() const { return since_start_.has_value(); }
  /// What the status line says meanwhile.
  Notice notice() const;

  /// `finding` is a place in that launch's check.
  void show_launch(size_t launch, std::optional<size_t> finding = std::nullopt);
  /// The one after the scene's for 1, or before it for -1.
  void step(int sign);
  /// A live page cannot run the program again, and says this of a launch whose data it lacks.
  Message why_no_data;

 private:
  void open(const std::shared_ptr<const ProgramRun>& run, size_t launch,
            std::optional<size_t> finding);
  void take(const std::shared_ptr<const ProgramRun>& run, std::optional<size_t> wanted);

  Resources& resources_;
  BackgroundTasks& tasks_;
  NoticeBoard& notices_;
  Workspace& workspace_;
  Playback& playback_;
  KernelEditor& editor_;
  std::map<fs::path, ProgramCommand> commands_;  ///< by the editor's file, for after an edit
  std::stop_source stop_;
  std::optional<Stopwatch> since_start_;
  uint64_t choices_ = 0;  ///< the newest wins
};

}  // namespace warpscope
