#pragma once

#include "platform/scratch_folder.h"
#include "program/desktop/tools.h"
#include "program/inputs.h"

/// Running a compiler so that everything it reads is known, and caching what it makes.
namespace warpscope {

struct WatchedCommand {
  std::vector<std::string> words;
  fs::path folder;
  /// The tool reads these texts in place of the files on disk.
  Sources replacements;
};

struct WatchedResult {
  int status = 0;
  std::string output;
  std::string errors;
  std::vector<Input> inputs;
  Sources sources;  ///< The texts of the inputs that are the user's source files.

  std::string log() const { return output + errors; }
};

/// Runs nvcc or the host compiler, which sees the user's files as UTF-8 whatever their encoding.
/// The tool's temporary files go to `scratch`, and do not count as inputs.
WatchedResult run_watched(const ProgramTools& tools, WatchedCommand command,
                          const ScratchFolder& scratch, const std::stop_token& stop);

/// An object, a program or PTX in the cache.
struct BuildProduct {
  Cache::Key key;  ///< It is derived from the product's content.
  fs::path file;
  std::string log;
  std::vector<Input> inputs;
};

/// Returns what an earlier call with this `key` made, if none of its inputs has changed since.
/// Otherwise, or if `is_forced`, it calls `make`, which writes the file `scratch / product_name`.
BuildProduct build_once(const ProgramTools& tools, const Cache::Key& key,
                        const std::function<WatchedResult(const ScratchFolder& scratch)>& make,
                        bool is_forced = false);

constexpr const char* product_name = "product";
constexpr uint64_t largest_product = 1 << 30;

}  // namespace warpscope
