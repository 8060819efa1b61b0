#pragma once

#include <span>

#include "platform/files.h"

namespace warpscope::test {

/// One promise that the desktop and the browser both keep. GoogleTest is not built for
/// WebAssembly, so a check is a plain function that throws when it fails.
struct PlatformCheck {
  const char* name;
  void (*run)(const fs::path& empty_folder);
};

/// desktop_test.cpp runs these natively, and web/tests/platform.test.ts runs them as WebAssembly.
std::span<const PlatformCheck> platform_contract();

}  // namespace warpscope::test
