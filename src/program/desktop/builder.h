#pragma once

#include "program/desktop/code_images.h"
#include "program/desktop/watched_command.h"
#include "program/program_run.h"

namespace warpscope {

/// Builds programs for the emulator, with nvcc and against our runtime.
class ProgramBuilder {
 public:
  /// `tools` must outlive it. Relative paths start in `folder`.
  ProgramBuilder(const ProgramTools& tools, NvccLine line, fs::path folder, int capability,
                 std::stop_token stop);

  /// The program, in the cache. Only what has changed is built again.
  BuildProduct program();
  /// Writes what the line asks for, as nvcc would.
  void write_outputs();
  /// What the compiler has said about the files, also if they came from the cache.
  const std::string& warnings() const { return warnings_; }

 private:
  std::vector<std::string> words_to_compile(const std::string& source) const;
  std::vector<std::string> words_to_link(const std::vector<std::string>& objects,
                                         const fs::path& output) const;
  /// These throw CompileError. `more` are further options for nvcc.
  WatchedResult compile(const std::string& source, const fs::path& object,
                        std::vector<std::string> more, const ScratchFolder& scratch) const;
  WatchedResult link(const std::vector<std::string>& objects, const fs::path& output,
                     const ScratchFolder& scratch) const;
  void run_linker(std::vector<std::string> words, const ScratchFolder& scratch) const;
  std::vector<std::string> objects();
  /// nvcc's oldest architecture stands in for those that are too old for it.
  Architecture as_compiled(const Architecture& named) const;
  std::string description_of(const std::string& source, const WatchedResult& compiled,
                             const fs::path& kept) const;

  const ProgramTools& tools_;
  NvccLine line_;
  fs::path folder_;
  std::stop_token stop_;
  int oldest_target_ = 0;
  std::vector<CodeImage> images_;
  std::map<Architecture, std::set<std::string>> codes_;  ///< for each -gencode that nvcc gets
  std::vector<std::string> options_;                     ///< the others that decide the code
  std::string warnings_;
};

}  // namespace warpscope
