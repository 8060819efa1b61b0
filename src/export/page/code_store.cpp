#include "export/page/code_store.h"

#include <nlohmann/json.hpp>

#include "analysis/shared_types.h"
#include "base/text.h"
#include "export/page/format.h"
#include "export/page/kernel_ptx.h"

namespace warpscope::page {

/// A compiler that puts each requested build into the store, and returns null.
class CodeStore::KeepingCompiler final : public Compiler {
 public:
  KeepingCompiler(CodeStore& store, Compiler& real, const CodePlace* place, bool is_program)
      : store_(store), real_(real), place_(place), is_program_(is_program) {}

  std::shared_ptr<const Build> build_kernel(const DeviceCode& code, const std::string& entry,
                                            int capability, Output output,
                                            const std::stop_token& stop) override {
    constexpr int usual_capability = 90;
    const bool is_for_all = serves_all_gpus(code, output);
    const int target = is_for_all    ? any_target
                       : is_program_ ? capability
                                     : nearest_target(capability);
    const DeviceCode in_page = place_ != nullptr ? place_->in_page(code) : code;
    Entry kept{place_ == nullptr, in_page.file.string() + ' ' + join(in_page.defines, " ")};
    store_.keep(code_key(in_page, entry, target, output), std::move(kept), [&] {
      const auto build =
          real_.build_kernel(code, entry, is_for_all ? usual_capability : capability, output, stop);
      return needed_part_of(*build, code);
    });
    return nullptr;
  }

  int nearest_target(int capability) const override { return real_.nearest_target(capability); }

 private:
  bool serves_all_gpus(const DeviceCode& code, Output output) const {
    if (is_program_) return output != Output::machine_code;
    return output == Output::debug_ptx && (place_ == nullptr || !place_->has_headers) &&
           code.source.text().find("__CUDA_ARCH") == std::string::npos;
  }

  Compiled needed_part_of(const Build& build, const DeviceCode& code) const {
    Compiled compiled = build.compiled;
    const std::string& symbol = compiled.instantiated = build.kernel->name;
    // A saved launch's PTX is cut down already, or is the very text that its line numbers refer to.
    if (place_ == nullptr || std::holds_alternative<PtxCode>(code.form)) return compiled;
    std::set<std::string> symbols = place_->variables;
    symbols.insert(symbol);
    compiled.ptx = ptx_needed_by(compiled.ptx, symbols);
    std::erase_if(compiled.registers, [&](const auto& count) { return count.first != symbol; });
    return compiled;
  }

  CodeStore& store_;
  Compiler& real_;
  const CodePlace* place_;
  bool is_program_;
};

void CodeStore::add(Compiler& compiler, const Launch& launch, const CodePlace* place,
                    bool can_be_opened, const std::stop_token& stop) {
  const bool has_own_ptx = !std::holds_alternative<CudaSource>(launch.code.form);
  KeepingCompiler keeping(*this, compiler, place, has_own_ptx);
  keeping.build(launch, Output::machine_code, stop);
  if (!can_be_opened) return;
  // NVRTC's machine code brings the optimised PTX along, but a program has PTX of its own.
  if (has_own_ptx) keeping.build(launch, Output::optimised_ptx, stop);
  keeping.build(launch, Output::debug_ptx, stop);
  const SharedTypes probe(keeping, launch, stop);
}

void CodeStore::keep(const std::string& key, Entry entry, const std::function<Compiled()>& make) {
  std::unique_lock lock(mutex_);
  if (!entries_.try_emplace(key).second) return;
  lock.unlock();
  try {
    Compiled compiled = make();
    compiled.ptx = paths_.hidden_in_ptx(compiled.ptx);
    entry.text = text_of(compiled);
  } catch (const CompileError& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    for (Diagnostic& one : diagnostics) one.message = paths_.hidden(one.message);
    entry.text = text_of(CompileError(paths_.hidden(error.message()), std::move(diagnostics)));
  }
  lock.lock();
  entries_[key] = std::move(entry);
}

std::map<std::string, std::string> CodeStore::files() const {
  constexpr size_t part_bytes = 2 << 20;
  std::multimap<std::pair<bool, std::string>, std::string> keys_by_group;
  for (const auto& [key, entry] : entries_) {
    // A probe of the types may have failed in a way that leaves nothing to keep.
    if (!entry.text.empty()) keys_by_group.emplace(std::pair(entry.is_built_in, entry.group), key);
  }
  std::vector<nlohmann::json> parts;
  nlohmann::json numbers = nlohmann::json::object();
  // Reading a scene needs the code of the author's kernels, and cannot wait for a download.
  size_t needed_at_once = 0;
  size_t bytes = part_bytes;
  for (const auto& [group, key] : keys_by_group) {
    const Entry& entry = entries_.at(key);
    if (bytes >= part_bytes || (entry.is_built_in && parts.size() == needed_at_once)) {
      parts.emplace_back();
      bytes = 0;
    }
    if (!entry.is_built_in) needed_at_once = parts.size();
    bytes += entry.text.size();
    parts.back()[key] = entry.text;
    numbers[key] = parts.size() - 1;
  }
  const nlohmann::json index{{"numbers", numbers}, {"neededAtOnce", needed_at_once}};
  std::map<std::string, std::string> files{{"code-index", index.dump()}};
  for (size_t i = 0; i < parts.size(); ++i) files[fmt::format("code-{}", i)] = parts[i].dump();
  return files;
}

}  // namespace warpscope::page
