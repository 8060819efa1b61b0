#pragma once

#include "arch/finding.h"
#include "export/page/inventory.h"
#include "lesson/slide.h"
#include "scene/files/scene_file.h"
#include "session/session.h"
#include "views/page.h"

/// The `export` library writes pictures, slide decks, films and live pages to files. An
/// ExportRequest names the file and its format. An export computes the results of a scene or a
/// lesson, lets the views draw them as Figures, and passes the figures to the writer for that file
/// type. A live page is an HTML file that carries the scene itself, and draws it in the browser.
///
/// Each export computes its own results, so any thread may call these functions.
namespace warpscope {

/// The file that an export writes, and the options that decide what goes into it.
struct ExportRequest {
  fs::path file;  ///< The file's extension selects the file type.
  PictureFormat format;
  /// The first and last phase of the traced block to export. If this is not set, the scene's own
  /// position is exported.
  std::optional<std::pair<size_t, size_t>> steps;
  double seconds_per_step = 1;  ///< How long a film shows each step.
  /// The timings that the window has collected. If this is not set, the export times the usual
  /// block sizes itself.
  std::optional<SpeedLog> speeds;
  ProgressListener listener;
  bool moves = true;  ///< Whether a film animates the transitions between its steps.
  /// Slides that the user has drawn on, by index. They replace the lesson's own slides.
  std::map<size_t, SlidePage> drawn_on;
  /// Whether a live page of a program includes all of its launches, instead of only the scene's
  /// launch.
  bool wants_all_launches = false;
  /// A live page includes the launches along these axes. If there are none, it includes those of
  /// the usual sweeps.
  std::vector<SweepAxis> varied;
};

/// Parses a step such as "3", or a range such as "0..3".
std::pair<size_t, size_t> parse_steps(const std::string& text);

/// What an export wrote, and whether the results that it shows were correct.
struct ExportResult {
  std::vector<fs::path> files;
  bool is_right = true;          ///< False if a result failed its verification or its check.
  std::optional<Finding> fault;  ///< The fault that ended the run, which the pictures show.
  page::Inventory inventory;     ///< The contents of a live page. It is empty for other files.
};

ExportResult export_pictures(Resources& resources, const Fonts& fonts, const Arrangement& shown,
                             const ExportRequest& request, const std::stop_token& stop = {});

/// Exports a page for each step of a lesson, preceded by another page if the step has a question.
/// The request's `steps` and `speeds` are ignored. In a bare format, each step that has a scene
/// yields only its figure.
ExportResult export_lesson(Resources& resources, const Fonts& fonts, const Lesson& lesson,
                           const ExportRequest& request, const std::stop_token& stop = {});

/// The results of a lesson step's scene, and of the scene that is pinned beside it.
struct StepResults {
  Results own;
  std::optional<Results> beside;

  const Results* pinned() const { return beside ? &*beside : nullptr; }
};

/// Computes everything that the step's slides show, and waits for it.
StepResults work_out(Resources& resources, const LessonStep& step, const std::stop_token& stop);

/// Shows `scene` in the session, and waits for every result in `needs`. If `layout` includes the
/// performance chart, the usual block sizes are timed first, because a single bar says little.
Results work_out(Session& session, const Scene& scene, const Layout& layout, NeedSet needs);

}  // namespace warpscope
