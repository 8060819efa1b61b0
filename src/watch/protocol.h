#pragma once

#include <sys/stat.h>

#include <cstdio>

/// What libwarpscope-watch.so and the code that starts a watched compiler agree on. The library
/// runs inside the compiler, so this uses nothing but the C library.
namespace warpscope::watch {

/// This variable of the environment names a folder. It holds the log, and the texts that the
/// compiler is to read in place of certain files.
constexpr const char* folder_variable = "WARPSCOPE_WATCH";
/// The log has an entry for each lookup: a LookupKind, the file's stamp, a blank, its path and a
/// NUL.
constexpr const char* log_name = "lookups";

enum class LookupKind : char { opened = 'o', probed = 'p' };

constexpr const char* missing_stamp = "missing";
constexpr const char* folder_stamp = "folder";
constexpr int longest_stamp = 128;

/// A file's stamp changes whenever the file does. `status` is null for a path that leads nowhere.
inline void write_stamp(char* stamp, const struct stat* status) {
  if (status == nullptr || S_ISDIR(status->st_mode)) {
    std::snprintf(stamp, longest_stamp, "%s", status == nullptr ? missing_stamp : folder_stamp);
    return;
  }
  const auto nanoseconds = [](const timespec& time) {
    return time.tv_sec * 1'000'000'000ULL + time.tv_nsec;
  };
  std::snprintf(stamp, longest_stamp, "%llx,%llx;%llx,%llx",
                static_cast<unsigned long long>(status->st_size), nanoseconds(status->st_mtim),
                nanoseconds(status->st_ctim), static_cast<unsigned long long>(status->st_ino));
}

}  // namespace warpscope::watch
