#pragma once

#include <set>

#include "base/message.h"
#include "platform/files.h"

namespace warpscope::page {

/// Takes the author's folders out of what a page carries. Each folder is replaced by files_folder.
class PrivatePaths {
 public:
  /// The current folder, the home folder and the cache folder are hidden from the start.
  PrivatePaths();

  void add_folder(const fs::path& folder);
  std::string hidden(std::string text) const;
  Message hidden(const Message& message) const;
  /// PTX names further folders of its own, and its debug sections spell paths as numbers.
  std::string hidden_in_ptx(const std::string& ptx) const;

 private:
  /// Each folder comes before the folders that contain it.
  std::set<std::string, std::greater<>> folders_;
};

}  // namespace warpscope::page
