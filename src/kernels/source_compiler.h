#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <list>
#include <map>
#include <mutex>

#include "base/stopwatch.h"
#include "launch/compiler.h"
#include "platform/files.h"

namespace warpscope {

namespace source {
class Unit;
}

/// Compiles kernels and remembers the latest builds. Any thread may use it, and two threads that
/// want the same build share one compilation. Of a file with host code it compiles only the device
/// code, with the local headers as they are at that moment.
class SourceCompiler final : public Compiler {
 public:
  /// Once `closing` is requested, every compilation is cancelled. `other_compiler` builds the code
  /// whose form is an NvccUnit, and all code if the toolchain cannot compile.
  SourceCompiler(std::unique_ptr<Toolchain> toolchain, fs::path cuda_headers,
                 std::stop_token closing = {}, std::unique_ptr<Compiler> other_compiler = nullptr)
      : toolchain_(std::move(toolchain)),
        cuda_headers_(std::move(cuda_headers)),
        closing_(std::move(closing)),
        other_compiler_(std::move(other_compiler)) {}

  std::shared_ptr<const Build> build_kernel(const DeviceCode& code, const std::string& entry,
                                            int capability, Output output,
                                            const std::stop_token& stop) override;
  int nearest_target(int capability) const override {
    return toolchain_->nearest_target(capability);
  }
  Toolchain& toolchain() { return *toolchain_; }
  std::string version() const { return toolchain_->version(); }

  /// The limit, in seconds, for one compilation of a user's text.
  void set_time_limit(double seconds) { time_limit_ = seconds; }
  double time_limit() const { return time_limit_; }
  /// How long the oldest running compilation of a user's text has taken, or nothing if none is
  /// running.
  std::optional<double> seconds_compiling() const;
  /// Makes the running compilations fail with an Error.
  void stop_compiling();

  /// How many times the compiler has run.
  uint64_t compilations() const;

 private:
  using Key = std::pair<CompileRequest, std::string>;  // The string is the kernel's name.
  using Builds = std::map<Key, std::shared_future<std::shared_ptr<const Build>>>;
  struct Running {
    Stopwatch watch;
    std::stop_source stop;
  };

  std::shared_ptr<const Build> build_device_code(const source::Unit& unit, CompileRequest request,
                                                 const std::string& entry,
                                                 const std::stop_token& stop);
  std::shared_ptr<const Build> build_ptx(const DeviceCode& code, const std::string& entry,
                                         int capability, Output output,
                                         const std::stop_token& stop);
  /// Without `make_quickly`, the request is compiled in a child process, within the time limit.
  std::shared_ptr<const Build> build_once(const Key& key,
                                          const std::function<Compiled()>& make_quickly,
                                          const std::stop_token& stop);
  Compiled compile_cancellably(const Key& key, const std::stop_token& stop);
  void forget(const Key& key);

  std::unique_ptr<Toolchain> toolchain_;
  fs::path cuda_headers_;
  std::stop_token closing_;
  std::unique_ptr<Compiler> other_compiler_;
  std::atomic<double> time_limit_ = usual_compile_seconds;
  mutable std::mutex mutex_;
  Builds builds_;
  std::deque<Builds::iterator> by_age_;
  std::list<Running> running_;
  uint64_t compilations_ = 0;
};

}  // namespace warpscope
