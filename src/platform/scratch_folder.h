#pragma once

#include "platform/open_file.h"

namespace warpscope {

/// A new, private folder that is deleted together with this object. It holds a lock meanwhile,
/// which the system releases if the process is killed. That is how a later process recognises the
/// folders that were left behind, and deletes them.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

  /// Deletes this user's scratch folders in `parent` whose processes have ended.
  static void remove_abandoned(const fs::path& parent);

 private:
  fs::path path_;
  std::optional<OpenFile> lock_;
};

}  // namespace warpscope
