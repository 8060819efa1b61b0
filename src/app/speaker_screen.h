#pragma once

#include "app/annotations.h"
#include "app/appearance.h"
#include "lesson/speaker_page.h"

namespace warpscope {

/// The picture for a lecturer's second screen, with the notes and the next slide. It is computed
/// and painted in the background.
class SpeakerScreen {
 public:
  SpeakerScreen(Resources& resources, const Fonts& fonts, const Appearance& appearance,
                const Workspace& workspace, const std::optional<Presentation>& presentation,
                const Annotations& annotations, std::function<void()> wake)
      : resources_(resources),
        fonts_(fonts),
        appearance_(appearance),
        workspace_(workspace),
        presentation_(presentation),
        annotations_(annotations),
        wake_(std::move(wake)),
        next_job_(resources.executor()),
        paint_job_(resources.executor()) {}

  bool is_wanted = false;

  /// The screen is shown while the user wants it and a lesson is being presented.
  bool is_shown() const;
  /// Returns the latest picture, which may be null or of another size. Requires is_shown().
  std::shared_ptr<const Bitmap> picture(int width, int height);

 private:
  struct NextSlide {
    std::shared_ptr<const Lesson> lesson;
    size_t at = 0;
    bool dark = false;

    bool operator==(const NextSlide&) const = default;
  };
  struct PaintRequest {
    SpeakerView view;
    std::shared_ptr<const SlidePage> next;
    int width = 0;
    int height = 0;
    bool dark = false;

    bool operator==(const PaintRequest&) const = default;
  };

  SpeakerView view() const;
  void prepare_next_slide();

  Resources& resources_;
  const Fonts& fonts_;
  const Appearance& appearance_;
  const Workspace& workspace_;
  const std::optional<Presentation>& presentation_;
  const Annotations& annotations_;
  std::function<void()> wake_;
  NextSlide asked_;
  PaintRequest painted_;
  std::mutex mutex_;
  std::shared_ptr<const SlidePage> next_;
  std::shared_ptr<const Bitmap> picture_;
  Job next_job_;
  Job paint_job_;
};

}  // namespace warpscope
