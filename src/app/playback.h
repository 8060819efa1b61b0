#pragma once

#include "app/preferences.h"
#include "app/workspace.h"

namespace warpscope {

/// Moves the scene through time. It steps through the selected block's trace or, in a layout that
/// shows the whole chip, through the time of the launch.
class Playback {
 public:
  Playback(Workspace& workspace, const Preferences& preferences)
      : workspace_(workspace), preferences_(preferences) {}

  bool is_playing() const { return is_playing_; }
  void set_playing(bool playing);
  void step(sim::Direction direction);
  /// Plays on by `seconds`, unless it is paused.
  void advance(double seconds);
  /// Infinite if playing is going to change nothing.
  double seconds_until_change() const;
  /// The duration of the animation from one step to the next.
  double seconds_per_move() const;

  static constexpr double least_pace = 0.125;
  static constexpr double most_pace = 1024;
  double strides_per_second = 1;

 private:
  bool plays_launch() const;

  Workspace& workspace_;
  const Preferences& preferences_;
  bool is_playing_ = false;
  double strides_due_ = 0;
};

}  // namespace warpscope
