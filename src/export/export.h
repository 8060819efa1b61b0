#pragma once

#include "arch/finding.h"
#include "export/page/inventory.h"
#include "lesson/slide.h"
#include "scene/files/scene_file.h"
#include "session/session.h"
#include "views/page.h"

/// Whole exports. Each works out its own results, so any thread may call one.
namespace warpscope {

struct ExportOrder {
  fs::path file;  ///< its extension picks the format
  PictureFormat format;
  /// The first and the last phase, instead of the scene's own moment.
  std::optional<std::pair<size_t, size_t>> steps;
  double seconds_a_step = 1;  ///< in a film
  /// What the window has timed, instead of timing the usual blocks.
  std::optional<SpeedLog> speeds;
  ProgressListener listener;
  bool moves = true;  ///< a film blends its steps
  /// Stand in for a lesson's slides, by their places.
  std::map<size_t, SlidePage> drawn_on;
  /// A live page of a program's calls carries all its launches, and not only the scene's.
  bool wants_all_launches = false;
  /// A live page carries the launches along these instead of those of the usual sweeps.
  std::vector<SweepAxis> varied;
};

/// "3", or a range such as "0..3".
std::pair<size_t, size_t> parse_steps(const std::string& text);

struct Exported {
  std::vector<fs::path> files;
  bool is_right = true;          ///< no result that it shows failed its verification
  std::optional<Finding> fault;  ///< that ended the run, and that the pictures show
  page::Inventory inventory;     ///< It is empty but for a live page.
};

Exported export_pictures(Resources& resources, const Fonts& fonts, const Arrangement& shown,
                         const ExportOrder& order, const std::stop_token& stop = {});

/// A page for each step, and one more before it for a question. `steps` and `speeds` do not apply.
/// In a bare format, each step that has a scene gives its figure alone.
Exported export_lesson(Resources& resources, const Fonts& fonts, const Lesson& lesson,
                       const ExportOrder& order, const std::stop_token& stop = {});

struct StepResults {
  Results own;
  std::optional<Results> beside;

  const Results* pinned() const { return beside ? &*beside : nullptr; }
};

/// Waits for all that the step's slides show.
StepResults work_out(Resources& resources, const LessonStep& step, const std::stop_token& stop);

/// Shows `scene` and waits for all that `needs` asks for. Where `layout` has the chart of speeds,
/// the usual blocks are timed first, since one bar alone says little.
Results work_out(Session& session, const Scene& scene, const Layout& layout, NeedSet needs);

}  // namespace warpscope
