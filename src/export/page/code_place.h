#pragma once

#include "export/page/private_paths.h"
#include "launch/device_code.h"

namespace warpscope::page {

/// How a page knows one of the author's source files. The page has the file under another path and
/// without its headers, so the code is compiled from the author's files and stored under the page's
/// names.
struct CodePlace {
  fs::path file;
  PrivatePaths paths;  ///< These folders are hidden in the page's copy of the source.
  std::set<std::string> hidden_defines;  ///< The page's launch lacks these macros.
  bool has_headers = true;
  /// The variables that a program's launch reaches through the pointers in its data.
  std::set<std::string> variables;

  DeviceCode in_page(DeviceCode code) const {
    code.file = file;
    code.source = paths.hidden(code.source.text());
    std::erase_if(code.defines, [&](const auto& one) { return hidden_defines.contains(one); });
    return code;
  }
};

}  // namespace warpscope::page
