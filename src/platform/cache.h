#pragma once

#include <functional>
#include <optional>

#include "platform/files.h"
#include "platform/system.h"

namespace warpscope {

/// The one place on disk for everything that a compiler or another slow step has made. An entry is
/// a file that is named after its key and ends with a checksum, so a damaged entry counts as
/// missing and is made again. Any number of threads and processes may use the cache at once.
class Cache {
 public:
  /// Everything that the entry's content depends on.
  using Key = std::vector<std::string>;

  const fs::path& folder() const { return folder_; }

  std::optional<std::string> find(const Key& key) const;
  /// The entry's own file, for formats such as ELF and PNG that tolerate the checksum at its end.
  std::optional<fs::path> find_file(const Key& key, std::string_view extension = "") const;
  /// Returns the entry's file. It fails if the cache cannot be written.
  fs::path store(const Key& key, std::string_view content, std::string_view extension = "") const;
  /// Calls `make` if the entry is missing. It also works where the cache cannot be written.
  std::string find_or_make(const Key& key, const std::function<std::string()>& make) const;

 private:
  fs::path file_of(const Key& key, std::string_view extension) const;

  fs::path folder_ = cache_folder() / "builds";
};

/// Sixteen hexadecimal digits that stand for `content` in a key.
std::string digest_of(std::string_view content);

/// Deletes the oldest files of `folder` until the rest have at most `bytes`.
void trim_folder(const fs::path& folder, uint64_t bytes);

}  // namespace warpscope
