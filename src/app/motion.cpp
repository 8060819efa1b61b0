#include "app/motion.h"

#include "draw/blend.h"

namespace warpscope {

const Figure& Motion::follow(const Figure& figure, const Results& results, double seconds,
                             double duration) {
  constexpr double first_frame = 1.0 / 60;
  const Cause cause{results.moment, results.launch, results.flow.value, results.scene.launch_time,
                    results.scene.thread};
  if (std::exchange(cause_, cause) != cause) {
    start_ = std::move(shown_);
    share_ = 0;
    seconds = first_frame;  // The window may have been idle for a long time.
  }
  share_ = duration > 0 && can_blend(start_, figure) ? share_ + seconds / duration : 1;
  if (share_ >= 1) start_ = {};
  // The animation starts fast and slows down, so that the first frame already answers the key.
  return shown_ = blend(start_, figure, share_ < 1 ? share_ * (2 - share_) : 1);
}

}  // namespace warpscope
