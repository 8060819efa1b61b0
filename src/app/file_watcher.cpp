#include "app/file_watcher.h"

#include <utility>

#include "base/sleep.h"
#include "platform/system.h"

namespace warpscope {
namespace {

using Stamps = std::vector<std::pair<fs::file_time_type, uintmax_t>>;

Stamps stamps_of(const std::vector<fs::path>& files) {
  Stamps stamps;
  std::error_code missing;
  for (const fs::path& file : files)
    stamps.emplace_back(fs::last_write_time(file, missing), fs::file_size(file, missing));
  return stamps;
}

}  // namespace

void FileWatcher::watch(const std::vector<fs::path>& files) {
  if (files.empty() || !shares_files_with_other_programs()) return job_.submit({});
  job_.submit([this, files, known = stamps_of(files)](const std::stop_token& stop) mutable {
    // An editor may write in pieces, so a change counts only when two polls in a row agree.
    for (Stamps last = known;; sleep_for(0.03, stop)) {
      const Stamps now = stamps_of(files);
      if (std::exchange(last, now) != now || std::exchange(known, now) == now) continue;
      has_changed_ = true;
      if (wake_) wake_();
    }
  });
}

}  // namespace warpscope
