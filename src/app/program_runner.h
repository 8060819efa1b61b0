#pragma once

#include "app/notice.h"
#include "base/stopwatch.h"
#include "scene/programs.h"

namespace warpscope {

class AppState;

/// Runs the user's whole program when asked to, and brings its launches into the scene.
class ProgramRunner {
 public:
  explicit ProgramRunner(AppState& app) : app_(app) {}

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

  AppState& app_;
  std::map<fs::path, ProgramCommand> commands_;  ///< by the editor's file, for after an edit
  std::stop_source stop_;
  std::optional<Stopwatch> since_start_;
  uint64_t choices_ = 0;  ///< the newest wins
};

}  // namespace warpscope
