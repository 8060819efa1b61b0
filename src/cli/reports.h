#pragma once

#include <string>

#include "cli/json.h"
#include "measure/speed.h"

/// The output that several commands have in common.
namespace warpscope::cli {

Json timing_json(const Speed& speed);
void print_speed(const Speed& speed);

/// Shows a progress bar on standard error, if that is a terminal.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// An `all` of 0 shows only the count.
  void show(const std::string& name, size_t done, size_t all);

 private:
  bool is_shown_ = false;
};

}  // namespace warpscope::cli
