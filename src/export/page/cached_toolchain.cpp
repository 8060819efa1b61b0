#include "export/page/cached_toolchain.h"

#include <mutex>

#include "base/text.h"
#include "export/page/format.h"
#include "platform/cache.h"

namespace warpscope::page {
namespace {

class CachedToolchain final : public Toolchain {
 public:
  CachedToolchain(Toolchain& real, const PrivatePaths& paths) : real_(real), paths_(paths) {}

  Compiled compile(const CompileRequest& request) override {
    const Cache::Key key{"page code",
                         version(),
                         std::to_string(nearest_target(request.capability)),
                         std::to_string(static_cast<int>(request.output)),
                         request.source,
                         request.file_name,
                         join(request.defines, "\n"),
                         request.instantiate,
                         digest_of_headers(request)};
    return compiled_from(cache_.find_or_make(key, [&] {
      Compiled compiled = real_.compile(request);
      // The PTX names the current folder, which a later export would not know to hide.
      compiled.ptx = paths_.hidden_in_ptx(compiled.ptx);
      return text_of(compiled);
    }));
  }

  Compiled compile_within(double seconds, const CompileRequest& request,
                          const std::stop_token& stop) override {
    return real_.compile_within(seconds, request, stop);
  }

  int nearest_target(int capability) const override { return real_.nearest_target(capability); }
  std::string version() const override { return real_.version(); }

 private:
  /// A built-in kernel can include only CUDA's headers, which are read once for all kernels.
  std::string digest_of_headers(const CompileRequest& request) {
    const std::scoped_lock lock(mutex_);
    std::string& digest = header_digests_[request.include_folders];
    if (!digest.empty()) return digest;
    std::set<fs::path> files;
    std::error_code ignored;
    for (const std::string& folder : request.include_folders) {
      for (const auto& entry : fs::recursive_directory_iterator(folder, ignored)) {
        if (entry.is_regular_file(ignored)) files.insert(entry.path());
      }
    }
    std::string all;
    for (const fs::path& file : files) all += file.string() + digest_of(read_file(file, 64 << 20));
    return digest = digest_of(all);
  }

  Toolchain& real_;
  const PrivatePaths& paths_;
  Cache cache_;
  std::mutex mutex_;
  std::map<std::vector<std::string>, std::string> header_digests_;  ///< by the folders
};

}  // namespace

std::unique_ptr<Toolchain> cached_toolchain(Toolchain& real, const PrivatePaths& paths) {
  return std::make_unique<CachedToolchain>(real, paths);
}

}  // namespace warpscope::page
