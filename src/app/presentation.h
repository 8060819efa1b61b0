#pragma once

#include "base/stopwatch.h"
#include "lesson/lesson.h"

namespace warpscope {

/// A lesson that is being presented, and the slide that it has reached. A step of the lesson has
/// two slides if it begins with a question.
struct Presentation {
  std::shared_ptr<const Lesson> lesson;
  std::vector<Slide> slides;
  size_t at = 0;    ///< The index of the current slide.
  Stopwatch clock;  ///< The time since the lesson began, for the speaker's screen.

  Slide slide() const { return slides[at]; }
  const LessonStep& step() const { return lesson->steps[slide().step]; }
};

}  // namespace warpscope
