#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

namespace fs = std::filesystem;

/// Refuses a file above `limit` bytes before reading it.
std::string read_file(const fs::path& path, uint64_t limit);
/// Reads a file and converts it with decode_text.
std::string read_text(const fs::path& path, uint64_t limit = 4 << 20);

/// The files in `folder` that end in `extension`, sorted. A missing folder has none.
std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension);

/// Fails if replace_file would fail, so that a long run is not wasted on an unwritable path.
void check_writable(const fs::path& path);
/// Writes atomically: afterwards `path` holds either its old content or all of `parts`.
void replace_file(const fs::path& path, std::initializer_list<std::string_view> parts);
/// Like replace_file, but copies the file `source`, which may be of any length.
void replace_with_copy(const fs::path& path, const fs::path& source);
/// A random name in the folder of `path`, for a file that is still being written.
fs::path draft_beside(const fs::path& path);
/// Writes to `path`, or to "name-2.ext" and so on if that exists. Returns the path that it used.
fs::path write_new_file(const fs::path& path, std::string_view content);

/// A file's bytes, which are read on demand. The file must not change while it is mapped.
struct MappedFile {
  std::shared_ptr<const uint8_t> start;
  size_t size = 0;
};
MappedFile map_file(const fs::path& path);

/// The absolute form of `path`, with symbolic links resolved in the part that exists.
fs::path whole_path(const fs::path& path);
/// Whether `file` is in `folder` or below it, once symbolic links are resolved.
bool lies_in(const fs::path& file, const fs::path& folder);

/// Tells a user's file from the name of something built in, which has no dot and no slash.
bool looks_like_path(std::string_view name);

}  // namespace warpscope
