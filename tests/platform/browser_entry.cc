// What web/tests/platform.test.ts calls in order to run the platform's contract as WebAssembly.

#include "base/browser/host.h"
#include "base/executor.h"
#include "platform/contract.h"

namespace warpscope::test {

extern "C" {

/// Returns null after the last check.
WARPSCOPE_EXPORTED("check_name") const char* check_name(size_t index) {
  return index < platform_contract().size() ? platform_contract()[index].name : nullptr;
}

/// Only background work may wait, so the check runs as such. The returned text is set when it ends.
WARPSCOPE_EXPORTED("start_check") std::string* start_check(size_t index) {
  auto* const outcome = new std::string;
  Executor().post([index, outcome] {
    try {
      const fs::path folder = fs::path("/checks") / check_name(index);
      fs::create_directories(folder);
      platform_contract()[index].run(folder);
      *outcome = "passed";
    } catch (const std::exception& problem) {
      *outcome = problem.what();
    }
  });
  return outcome;
}

WARPSCOPE_EXPORTED("text_of") const char* text_of(const std::string* outcome) {
  return outcome->c_str();
}
}

}  // namespace warpscope::test
