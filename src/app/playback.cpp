#include "app/playback.h"

#include <cmath>

#include "scene/moves.h"
#include "views/page.h"

namespace warpscope {

bool Playback::plays_launch() const {
  return (needs_of(workspace_.layout()) & needs_schedule) != 0;
}

void Playback::set_playing(bool playing) {
  is_playing_ = playing;
  strides_due_ = 0;
  workspace_.session().set_playing(playing);
}

void Playback::step(sim::Direction direction) {
  set_playing(false);
  workspace_.edit([&](Scene& changed) {
    if (plays_launch()) {
      changed.launch_time = std::clamp(
          changed.launch_time + (direction == sim::Direction::forward ? 0.02 : -0.02), 0.0, 1.0);
    } else if (workspace_.trace() != nullptr) {
      warpscope::step(changed, *workspace_.trace(), direction);
    }
  });
}

void Playback::advance(double seconds) {
  if (!is_playing_) return;
  Scene changed = workspace_.scene();
  if (plays_launch()) {
    constexpr double seconds_per_launch = 8;
    changed.launch_time = std::fmod(
        changed.launch_time + std::min(seconds, 0.2) * strides_per_second / seconds_per_launch,
        1.0);
  } else if (workspace_.trace() != nullptr) {
    strides_due_ += seconds * strides_per_second;
    // A machine that cannot keep up plays more slowly, and stays responsive.
    const double strides = std::min(std::floor(strides_due_), std::ceil(strides_per_second / 20));
    if (strides < 1) return;
    strides_due_ = std::fmod(strides_due_, 1.0);
    if (position_of(changed, *workspace_.trace()) == workspace_.trace()->length()) {
      jump(changed, *workspace_.trace(),
           changed.stride == sim::Stride::phase ? workspace_.trace()->phases().front().end : 0);
    } else if (warpscope::step(changed, *workspace_.trace(), sim::Direction::forward,
                               static_cast<uint64_t>(strides))) {
      set_playing(false);
    }
  }
  workspace_.move_to(changed);
}

double Playback::seconds_per_move() const {
  constexpr double usual = 0.5;
  if (!preferences_.motion) return 0;
  if (!is_playing_) return usual;
  // The chip's picture changes in every frame, so its animations are short.
  if (plays_launch()) return 0.15;
  return std::min(1.5 * usual, 0.75 / strides_per_second);
}

double Playback::seconds_until_change() const {
  if (!is_playing_) return INFINITY;
  if (plays_launch()) return 1.0 / 60;
  return workspace_.trace() == nullptr ? INFINITY : (1 - strides_due_) / strides_per_second;
}

}  // namespace warpscope
