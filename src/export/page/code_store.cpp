#include "export/page/code_store.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "export/page/format.h"
#include "platform/cache.h"

namespace warpscope::page {

class CodeStore::KeepingToolchain final : public Toolchain {
 public:
  KeepingToolchain(CodeStore& store, Toolchain& real) : store_(store), real_(real) {}

  /// A built-in kernel's code is kept on disk too, for a site has thousands of launches.
  Compiled compile(const CompileRequest& request) override {
    return keep(request, [&](const CompileRequest& whole) {
      const Cache::Key key{"page code", version(), key_of(request), digest_of_headers(request)};
      return compiled_from(cache_.find_or_make(key, [&] { return text_of(real_.compile(whole)); }));
    });
  }

  Compiled compile_within(double seconds, const CompileRequest& request,
                          const std::stop_token& stop) override {
    return keep(request, [&](const CompileRequest& whole) {
      return real_.compile_within(seconds, whole, stop);
    });
  }

  int nearest_target(int capability) const override { return real_.nearest_target(capability); }
  std::string version() const override { return real_.version(); }

 private:
  std::string key_of(const CompileRequest& request) const {
    return code_key(request, nearest_target(request.capability));
  }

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

  Compiled keep(CompileRequest request,
                const std::function<Compiled(const CompileRequest&)>& make) {
    constexpr int usual_capability = 90;
    const std::string key = key_of(request);
    if (serves_all_cards(request)) request.capability = usual_capability;
    if (request.output == Output::optimised_ptx) request.output = Output::machine_code;
    return compiled_from(store_.keep(key, request.file_name + ' ' + join(request.defines, " "),
                                     [&] { return make(request); }));
  }

  CodeStore& store_;
  Toolchain& real_;
  Cache cache_;
  std::mutex mutex_;
  std::map<std::vector<std::string>, std::string> header_digests_;  ///< by the folders
};

class CodeStore::KeepingCompiler final : public Compiler {
 public:
  KeepingCompiler(CodeStore& store, Compiler& real) : store_(store), real_(real) {}

  std::shared_ptr<const Build> build_kernel(const Module& module, const std::string& entry,
                                            int capability, Output output,
                                            const std::stop_token& stop) override {
    const auto build = [&] { return real_.build_kernel(module, entry, capability, output, stop); };
    store_.keep(code_key(entry, store_.paths_.hidden(*module.source), capability, output), entry,
                [&] {
                  Compiled compiled = build()->compiled;
                  compiled.instantiated = build()->kernel->name;
                  return compiled;
                });
    return build();
  }

  int nearest_target(int capability) const override { return real_.nearest_target(capability); }

 private:
  CodeStore& store_;
  Compiler& real_;
};

std::unique_ptr<Toolchain> CodeStore::toolchain_around(Toolchain& real) {
  return std::make_unique<KeepingToolchain>(*this, real);
}

std::shared_ptr<Compiler> CodeStore::compiler_around(Compiler& real) {
  return std::make_shared<KeepingCompiler>(*this, real);
}

std::string CodeStore::keep(const std::string& key, const std::string& kinship,
                            const std::function<Compiled()>& make) {
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second.text;
  lock.unlock();
  std::string text;
  try {
    Compiled compiled = make();
    compiled.ptx = paths_.hidden_in_ptx(compiled.ptx);
    text = text_of(compiled);
  } catch (const CompileError& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    for (Diagnostic& one : diagnostics) one.message = paths_.hidden(one.message);
    text = text_of(CompileError(paths_.hidden(error.message()), std::move(diagnostics)));
  }
  lock.lock();
  entries_[key] = {kinship, text};
  return text;
}

std::map<std::string, std::string> CodeStore::files() const {
  constexpr size_t part_bytes = 2 << 20;
  std::multimap<std::string, std::string> keys_by_kinship;
  for (const auto& [key, entry] : entries_) keys_by_kinship.emplace(entry.kinship, key);
  std::vector<nlohmann::json> parts;
  nlohmann::json index = nlohmann::json::object();
  size_t bytes = part_bytes;
  for (const auto& [kinship, key] : keys_by_kinship) {
    if (bytes >= part_bytes) {
      parts.emplace_back();
      bytes = 0;
    }
    const std::string& text = entries_.at(key).text;
    bytes += text.size();
    parts.back()[key] = text;
    index[key] = parts.size() - 1;
  }
  std::map<std::string, std::string> files{{"code-index", index.dump()}};
  for (size_t i = 0; i < parts.size(); ++i) files[fmt::format("code-{}", i)] = parts[i].dump();
  return files;
}

}  // namespace warpscope::page
