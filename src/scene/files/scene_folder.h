#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/message.h"
#include "platform/files.h"

namespace warpscope {

/// The folder from which a scene's relative paths start. It records the files that the scene names
/// anywhere else, because the scene may be someone else's, and those files may be private.
class SceneFolder {
 public:
  explicit SceneFolder(const fs::path& folder) : folder_(fs::current_path() / folder) {}

  /// The path of a file that the scene carries a copy of.
  fs::path path_of(const fs::path& name) const { return folder_ / name; }
  /// The path of a file that is going to be read. A file outside the folder is recorded.
  fs::path use(const fs::path& name);
  void note_unread(const std::set<std::string>& includes) {
    unread_.insert(includes.begin(), includes.end());
  }
  void note_unbuilt_program(Message why) { unbuilt_ = std::move(why); }
  void note_unrun_program() { has_unrun_program_ = true; }

  const std::set<fs::path>& outside_files() const { return outside_; }
  /// Sentences for the user about what has been recorded.
  std::vector<Message> notes() const;

 private:
  fs::path folder_;
  std::set<fs::path> outside_;
  std::set<std::string> unread_;
  Message unbuilt_;
  bool has_unrun_program_ = false;
};

}  // namespace warpscope
