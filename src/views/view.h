#pragma once

#include <span>

#include "base/message.h"
#include "draw/canvas.h"
#include "session/results.h"

namespace warpscope {

/// A view's room in a figure, and what it draws from.
class Panel {
 public:
  Panel(Canvas& on, const Rect& rect, Phrase title, const Results& of, const Hover& under_pointer)
      : canvas(on),
        results(of),
        scene(of.scene),
        pointed(under_pointer),
        rect_(rect),
        title_(title) {}

  Canvas& canvas;
  const Results& results;
  const Scene& scene;
  const Hover& pointed;
  const Results* beside = nullptr;  ///< the other half's, where a launch is pinned

  /// Draws the title, the sentence that says what to notice, and where the numbers come from:
  /// the first of `sources` that fits. Returns the room that is left.
  Rect frame(const Message& caption, const std::vector<Message>& sources);
  /// Instead of frame(), where there is nothing to draw.
  void say(const Message& message);
  /// Whether `part` has something to show, which a value for another kernel is not. If not, this
  /// says why. If it is for an earlier launch, frame() says so, and finish() dims the picture.
  template <class Value>
  bool has(const Latest<Value>& part) {
    const bool can_show = part.value && part.lag != Lag::other_kernel;
    can_show ? note_lag(part) : say(part.problem.empty() ? tr("Working…") : part.problem.message);
    return can_show;
  }
  /// For a view that draws from `part` without asking has().
  void note_lag(const PartState& part);
  /// Call it after the view has drawn.
  void finish();
  /// Names the launch beside the title, where two stand side by side or one stands alone.
  void set_subject(std::vector<Message> choices) { subject_ = std::move(choices); }
  void set_explanation(Phrase explanation) { explanation_ = explanation; }

  /// The thread or block under the pointer, else the selected one.
  Dim3 thread_in(Dim3 block) const { return block.nearest(pointed.thread.value_or(scene.thread)); }
  Dim3 block_in(Dim3 grid) const { return grid.nearest(pointed.block.value_or(scene.block)); }
  /// Of one of several parts that zoom on their own, `part` follows the view's name.
  Zoom zoom(std::string_view part = {}) const;

 private:
  Rect below_title();

  Rect rect_;
  Phrase title_;
  std::vector<Message> subject_;  ///< the longest first
  Phrase explanation_;
  bool is_behind_ = false;
  bool is_of_other_launch_ = false;
  Rect body_;  ///< all that lies below the title
};

/// An optional part of a launch that a view cannot be drawn without.
struct Requirement {
  bool (*is_met_by)(const Launch&);
  Phrase explanation;  ///< Is shown in the place of the view if the launch lacks that part.
};

inline constexpr Requirement compilable_source{
    [](const Launch& launch) { return launch.code.is_editable(); },
    phrase("This view needs CUDA source that can be compiled, and this launch has only compiled "
           "code. Open its .cu file instead.")};

struct View {
  std::string_view name;
  Phrase title;
  Phrase explanation;  ///< for someone who has never seen CUDA
  NeedSet needs;
  void (*draw)(Panel&);
  /// Most views have none, and show less if an attachment is missing.
  const Requirement* requirement = nullptr;

  /// It is about the timed launch alone.
  bool is_timed() const {
    return (needs & (needs_analysis | needs_outcome | needs_check)) == 0 && needs != 0;
  }
};

/// The colour of a kernel's array, the same in every view.
Colour array_colour(const Launch& launch, size_t allocation);

}  // namespace warpscope
