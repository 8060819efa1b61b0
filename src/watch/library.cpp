// This library is preloaded into nvcc and the tools that nvcc starts. It logs each path that they
// look up, whether or not it exists. A compiler's own list of dependencies names only the files
// that it found, so that list cannot tell when a new header hides another or satisfies
// __has_include. The library also lets the tools read another text in place of a file, under the
// file's own name.

#undef _FORTIFY_SOURCE  // It would define open() in the header.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdlib>

#include "watch/protocol.h"

namespace {

using namespace warpscope::watch;

/// Logs one use of a path. It makes system calls itself, because the C library would lead back
/// here.
class Lookup {
 public:
  Lookup(const char* path, LookupKind use, bool is_logged = true) : path_(path) {
    const char* const folder = std::getenv(folder_variable);
    if (!is_logged || folder == nullptr || path == nullptr) return;
    const int earlier_error = errno;
    char stamp[longest_stamp];
    struct stat status{};
    const bool exists = syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0) == 0;
    write_stamp(stamp, exists ? &status : nullptr);
    log(folder, use, stamp);
    if (exists && use == LookupKind::opened) {
      std::snprintf(buffer_, sizeof buffer_, "%s/%s", folder, stamp);
      if (syscall(SYS_faccessat, AT_FDCWD, buffer_, R_OK) == 0) path_ = buffer_;
    }
    errno = earlier_error;
  }

  /// The file to open, which is the replacement if there is one.
  const char* path() const { return path_; }

 private:
  void log(const char* folder, LookupKind use, const char* stamp) {
    std::snprintf(buffer_, sizeof buffer_, "%s/%s", folder, log_name);
    const long file = syscall(SYS_openat, AT_FDCWD, buffer_, O_WRONLY | O_APPEND | O_CLOEXEC);
    const int length = std::snprintf(buffer_, sizeof buffer_, "%c%s %.*s", static_cast<char>(use),
                                     stamp, PATH_MAX, path_);
    // With an entry missing, the cache would later return a program that is out of date.
    if (syscall(SYS_write, file, buffer_, length + 1) != length + 1) {
      std::perror("warpscope cannot log which files the compiler reads");
      _exit(1);
    }
    close(static_cast<int>(file));
  }

  const char* path_;
  char buffer_[PATH_MAX + 2 * longest_stamp];
};

/// Calls the C library's function of that name.
template <class Result = int, class... Arguments>
Result pass_on(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

bool is_from_current_folder(int folder, const char* path) {
  return folder == AT_FDCWD || (path != nullptr && path[0] == '/');
}

int open_at(int folder, const char* path, int flags, va_list rest) {
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const Lookup lookup(path, LookupKind::opened,
                      (flags & O_ACCMODE) == O_RDONLY && is_from_current_folder(folder, path));
  return static_cast<int>(
      syscall(SYS_openat, folder, lookup.path(), flags, has_mode ? va_arg(rest, mode_t) : 0));
}

FILE* open_stream(const char* path, const char* mode) {
  const Lookup lookup(path, LookupKind::opened, mode[0] == 'r');
  return pass_on<FILE*>("fopen", lookup.path(), mode);
}

int status_at(int folder, const char* path, void* status, int flags) {
  const Lookup lookup(path, LookupKind::probed, is_from_current_folder(folder, path));
  return static_cast<int>(syscall(SYS_newfstatat, folder, path, status, flags));
}

/// Logs the tool's own file, so that replacing the tool makes its cached results outdated.
[[gnu::constructor]] void log_own_program() {
  char path[PATH_MAX] = {};
  const Lookup lookup(path, LookupKind::probed,
                      readlink("/proc/self/exe", path, sizeof path - 1) > 0);
}

}  // namespace

// The labels give these the C library's names, whose declarations differ between its versions.
extern "C" {
int watched_open(const char* path, int flags, ...) asm("open");
int watched_openat(int folder, const char* path, int flags, ...) asm("openat");
int watched_fortified_open(const char* path, int flags) asm("__open_2");
FILE* watched_fopen(const char* path, const char* mode) asm("fopen");
int watched_access(const char* path, int mode) asm("access");
int watched_stat(const char* path, void* status) asm("stat");
int watched_old_stat(int version, const char* path, void* status) asm("__xstat");
int watched_fstatat(int folder, const char* path, void* status, int flags) asm("fstatat");

int watched_open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = open_at(AT_FDCWD, path, flags, rest);
  va_end(rest);
  return file;
}

int watched_openat(int folder, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = open_at(folder, path, flags, rest);
  va_end(rest);
  return file;
}

int watched_fortified_open(const char* path, int flags) { return watched_open(path, flags, 0); }
FILE* watched_fopen(const char* path, const char* mode) { return open_stream(path, mode); }

int watched_access(const char* path, int mode) {
  const Lookup lookup(path, LookupKind::probed);
  return pass_on("access", path, mode);
}

int watched_stat(const char* path, void* status) { return status_at(AT_FDCWD, path, status, 0); }

int watched_old_stat(int /*version*/, const char* path, void* status) {
  return watched_stat(path, status);
}

int watched_fstatat(int folder, const char* path, void* status, int flags) {
  return status_at(folder, path, status, flags);
}
}

// On a 64-bit system, the functions for large files are the same ones.
asm(R"(.irp name, open, openat, fopen, stat, __xstat, fstatat
.globl \name\()64
.set \name\()64, \name
.endr
.globl __open64_2
.set __open64_2, __open_2)");
