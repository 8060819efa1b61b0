#pragma once

#include <optional>
#include <utility>

#include "platform/files.h"

namespace warpscope {

/// Owns the descriptor of a temporary file or a lock, which lasts only as long as it is open.
class OpenFile {
 public:
  /// An empty file that is on no disk, and that a child process can open by its path().
  static OpenFile in_memory();
  /// An empty file without a name, on the disk where `file` is going to be written.
  static OpenFile unnamed_beside(const fs::path& file);
  /// Returns nothing if `file` is already locked. The system releases a lock even after a crash.
  static std::optional<OpenFile> try_lock(const fs::path& file);

  OpenFile(OpenFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  OpenFile& operator=(OpenFile&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~OpenFile();

  int descriptor() const { return descriptor_; }
  fs::path path() const;

 private:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace warpscope
