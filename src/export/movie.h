#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "draw/figure.h"
#include "platform/open_file.h"
#include "platform/process.h"

namespace warpscope {

/// Writes a GIF or MP4 file, using the ffmpeg on PATH. The frames go to unnamed temporary files
/// beside the output, so that a longer film needs no more memory.
class MovieWriter {
 public:
  struct Options {
    fs::path file;
    bool is_gif = false;
    double seconds_per_step = 1;
    bool moves = true;  ///< Whether to animate transitions. If not, each step is one frame.
  };

  MovieWriter(const Fonts& fonts, Options options, std::stop_token stop);

  void add_step(const Figure& figure);
  /// Completes the film, and replaces the output file atomically.
  void finish();

 private:
  void start(const Figure& first);
  void run(const std::string& arguments);
  void add_frames(const Figure& figure, int count);
  void await_end();
  [[noreturn]] void give_up() const;

  const Fonts& fonts_;
  Options options_;
  std::stop_token stop_;
  OpenFile film_;
  // A GIF takes two passes, because its palette is known only after the last frame.
  OpenFile frames_;
  OpenFile palette_ = OpenFile::in_memory();
  std::optional<Process> ffmpeg_;
  std::optional<Figure> last_;
};

}  // namespace warpscope
