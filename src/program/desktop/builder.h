#pragma once

#include "program/desktop/code_images.h"
#include "program/desktop/watched_command.h"
#include "program/program_run.h"

namespace warpscope {

/// Builds a program for the emulator. It compiles with nvcc, stores each file's PTX in its object,
/// and links warpscope's runtime in place of NVIDIA's.
class ProgramBuilder {
 public:
  /// `tools` must outlive the builder. Relative paths start in `folder`.
  ProgramBuilder(const ProgramTools& tools, NvccLine line, fs::path folder, int capability,
                 std::stop_token stop);

  /// Returns the program, which is in the cache. Only what has changed is built again.
  BuildProduct program();
  /// Writes the files that the command line asks for, as nvcc would.
  void write_outputs();
  /// The compiler's warnings, including those about objects that came from the cache.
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
  /// The code= list of each -gencode that nvcc gets, by virtual architecture.
  std::map<Architecture, std::set<std::string>> codes_;
  std::vector<std::string> options_;  ///< nvcc's other options that affect the code.
  std::string warnings_;
};

}  // namespace warpscope
