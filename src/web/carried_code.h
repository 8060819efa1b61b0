#pragma once

#include <deque>

#include "export/page/format.h"
#include "launch/compiler.h"
#include "launch/not_carried.h"

namespace warpscope::web {

/// Throws NotCarried for code that the page lacks. While the code is being downloaded it throws
/// Cancelled, which nothing remembers as a result, and the worker resumes the work afterwards.
Compiled carried_code(const DeviceCode& module, const std::string& entry, int target,
                      Output output);
/// `file_name` is what the compiler called the module's file.
std::shared_ptr<const Build> carried_build(const Compiled& compiled, const std::string& file_name);

/// Stands in for NVRTC. It knows the exporting compiler's targets, and keeps the latest builds.
class CarriedToolchain final : public Toolchain {
 public:
  explicit CarriedToolchain(const page::Content& content) : content_(content) {}

  std::shared_ptr<const Build> build(const DeviceCode& module, const std::string& entry,
                                     int capability, Output output);

  Compiled compile(const CompileRequest& /*request*/) override { throw NotCarried(); }
  Compiled compile_within(double /*seconds*/, const CompileRequest& request,
                          const std::stop_token& /*stop*/) override {
    return compile(request);
  }
  int nearest_target(int capability) const override {
    const auto found = content_.targets.find(capability);
    return found == content_.targets.end() ? capability : found->second;
  }
  std::string version() const override { return content_.compiler_version; }

 private:
  using Kept = std::pair<std::string, std::shared_ptr<const Build>>;

  const page::Content& content_;
  std::deque<Kept> builds_;  ///< By code_key, with the newest first.
};

}  // namespace warpscope::web
