#pragma once

#include "base/job.h"
#include "base/message.h"
#include "scene/files/scene_file.h"

namespace warpscope {

/// Keeps the latest scene in a file, so that it comes back after a restart or a crash.
class Autosave {
 public:
  /// With an empty `folder`, nothing is saved.
  Autosave(Resources& resources, fs::path folder)
      : resources_(resources), folder_(std::move(folder)), job_(resources.executor()) {}

  /// Saves in the background, once no newer arrangement has come for a moment.
  void save_soon(Arrangement shown);
  void save_now(const Arrangement& shown);

 private:
  void write(const Arrangement& shown) const;

  const Resources& resources_;
  fs::path folder_;
  Job job_;
};

/// Opens the autosaved scene, if there is one. A file that cannot be opened is moved aside
/// unchanged, and a message about it is added to `notes`.
std::optional<Arrangement> open_last_scene(Resources& resources, const fs::path& folder,
                                           std::vector<Message>& notes);

}  // namespace warpscope
