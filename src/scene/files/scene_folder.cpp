#include "scene/files/scene_folder.h"

#include <fmt/format.h>

#include "base/text.h"
#include "platform/system.h"

namespace warpscope {

fs::path SceneFolder::use(const fs::path& name) {
  fs::path file = path_of(name);
  if (!lies_in(file, folder_)) outside_.insert(whole_path(file));
  return file;
}

std::vector<Message> SceneFolder::notes() const {
  std::vector<Message> notes;
  // The user has already seen the notes of the scene that is kept between starts.
  if (whole_path(folder_) == whole_path(state_folder())) return notes;
  if (!outside_.empty()) {
    notes.push_back(
        tr("The scene reads files outside its folder: {}. They are not saved into a scene unless "
           "you ask.",
           join(std::vector<std::string>{outside_.begin(), outside_.end()}, ", ")));
  }
  if (!unread_.empty()) {
    notes.push_back(
        tr("The scene's source includes files that it does not carry: {}. They are not read.",
           join(std::vector<std::string>{unread_.begin(), unread_.end()}, ", ")));
  }
  if (!unbuilt_.empty())
    notes.push_back(unbuilt_);
  else if (has_unrun_program_)
    notes.push_back(
        tr("The scene is about a program that has not run here, so its data is made up. If you "
           "trust the program, run it from the Program page or with 'warpscope exec'."));
  return notes;
}

}  // namespace warpscope
