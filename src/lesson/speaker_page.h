#pragma once

#include "lesson/slide.h"

namespace warpscope {

/// What a lecturer sees on a second screen.
struct SpeakerView {
  std::string heading;
  Prose notes;
  int minutes = 0;  ///< The time since the lesson began.
  bool is_last = false;
  bool is_blanked = false;

  bool operator==(const SpeakerView&) const = default;
};

/// Draws the speaker's screen. `next` is null until the next slide has been computed.
Figure make_speaker_page(const Fonts& fonts, const PictureFormat& format, const SpeakerView& view,
                         const SlidePage* next);

}  // namespace warpscope
