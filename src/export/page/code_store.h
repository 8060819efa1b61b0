#pragma once

#include <mutex>

#include "export/page/code_place.h"
#include "launch/compiler.h"

namespace warpscope::page {

/// The compiled code that a page is going to carry, by code_key. Any thread may use it.
class CodeStore {
 public:
  explicit CodeStore(const PrivatePaths& paths) : paths_(paths) {}

  /// Compiles and stores the builds that the launch needs, or the error if the code does not
  /// compile. A launch that cannot be opened needs only its machine code. `place` is null for a
  /// built-in kernel.
  void add(Compiler& compiler, const Launch& launch, const CodePlace* place, bool can_be_opened,
           const std::stop_token& stop);

  /// The store as JSON files, by name. code-index says which file code-N has each key. Similar code
  /// lies together, so that it compresses well and is loaded in one download.
  std::map<std::string, std::string> files() const;

 private:
  class KeepingCompiler;
  struct Entry {
    bool is_built_in = false;
    std::string group;
    std::string text;
  };

  /// Stores what `make` returns or throws. `make` is called only for a new key.
  void keep(const std::string& key, Entry entry, const std::function<Compiled()>& make);

  const PrivatePaths& paths_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace warpscope::page
