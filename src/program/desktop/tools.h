#pragma once

#include <set>
#include <stop_token>

#include "platform/cache.h"
#include "platform/command.h"

namespace warpscope {

/// nvcc and what goes with it, and the cache where their results are kept. Any thread may use it.
class ProgramTools {
 public:
  /// Takes those of the build's environment, those that `warpscope setup` has fetched, or else
  /// those on PATH. Fails if there are none.
  explicit ProgramTools(const fs::path& data_folder);

  fs::path nvcc;
  fs::path host_compiler;
  fs::path runtime;        ///< our library that programs link
  fs::path watch_library;  ///< our library that sees what the tools read
  fs::path data;
  Cache cache;

  /// One of the tools, in the environment that they all run in.
  Command command(std::vector<std::string> words, const fs::path& folder) const;
  /// `key`, and what identifies the tools and the settings that they take from the environment.
  Cache::Key key_with(Cache::Key key) const;
  /// The compute capabilities that nvcc can compile for.
  std::set<int> known_targets() const;
  /// The newest of them up to `capability`, or else the oldest.
  int nearest_target(int capability) const;
  /// Fails unless nvcc is of the CUDA that the runtime was made for.
  void check_version() const;
  /// Whether it is a header of CUDA or of the C++ library, or a file that nvcc has made.
  bool is_library_file(const fs::path& file) const;
  /// The files and folders that the tools and the programs that they build need in order to run.
  const std::vector<fs::path>& installed_paths() const { return installed_; }
  bool is_installed(const fs::path& path) const;

 private:
  std::string answer_to(const std::string& option) const;

  fs::path toolkit_;  ///< the folder above nvcc's
  std::vector<fs::path> installed_;
  std::string identity_;
};

/// Compares the paths as they are written, and follows no link.
bool is_at_or_below(const fs::path& path, const fs::path& folder);

}  // namespace warpscope
