#pragma once

#include "export/page/private_paths.h"
#include "launch/device_code.h"

namespace warpscope::page {

/// How a page knows a source file of the author's. It has the file under another path and without
/// its headers, so code is compiled from the author's files, and kept under the page's names.
struct CodePlace {
  fs::path file;
  PrivatePaths paths;                    ///< These are hidden in the page's copy of the source.
  std::set<std::string> hidden_defines;  ///< The page's launch does not have these.
  bool has_headers = true;
  /// The variables that a program's launch reaches through the pointers in its data.
  std::set<std::string> variables;

  DeviceCode in_page(DeviceCode module) const {
    module.file = file;
    module.source = paths.hidden(module.source.text());
    std::erase_if(module.defines, [&](const auto& one) { return hidden_defines.contains(one); });
    return module;
  }
};

}  // namespace warpscope::page
