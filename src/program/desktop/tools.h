#pragma once

#include <set>
#include <stop_token>

#include "platform/cache.h"
#include "platform/command.h"

namespace warpscope {

/// nvcc, the host compiler and warpscope's libraries for them, and the cache where their results
/// are kept. Any thread may use this class.
class ProgramTools {
 public:
  /// Takes the tools that warpscope was built with, those that `warpscope setup` has fetched, or
  /// else those on PATH. Fails if there are none.
  explicit ProgramTools(const fs::path& data_folder);

  fs::path nvcc;
  fs::path host_compiler;
  fs::path runtime;        ///< The library that programs link in place of CUDA's runtime.
  fs::path watch_library;  ///< The preloaded library that logs what the tools read.
  fs::path data;
  Cache cache;

  /// A command that runs one of the tools, in the environment that they all need.
  Command command(std::vector<std::string> words, const fs::path& folder) const;
  /// Extends `key` by what identifies the tools and their settings in the environment.
  Cache::Key key_with(Cache::Key key) const;
  /// The compute capabilities that nvcc can compile for.
  std::set<int> known_targets() const;
  /// The newest known target up to `capability`, or else the oldest.
  int nearest_target(int capability) const;
  /// Fails unless nvcc has the major version of CUDA that the runtime was built for.
  void check_version() const;
  /// Whether `file` is a header of CUDA or of the C++ library, or a file that nvcc has made.
  bool is_library_file(const fs::path& file) const;
  /// The files and folders that the tools and the programs that they build need in order to run.
  const std::vector<fs::path>& installed_paths() const { return installed_; }
  bool is_installed(const fs::path& path) const;

 private:
  std::string answer_to(const std::string& option) const;

  fs::path toolkit_;  ///< The folder above nvcc's.
  std::vector<fs::path> installed_;
  std::string identity_;
};

/// Compares the paths as they are written, and follows no link.
bool is_at_or_below(const fs::path& path, const fs::path& folder);

}  // namespace warpscope
