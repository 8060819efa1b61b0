#include "app/kernel_editor.h"

#include <utility>

#include "base/hash.h"
#include "base/sleep.h"
#include "kernels/edits.h"
#include "kernels/expectation.h"
#include "platform/system.h"

namespace warpscope {

KernelEditor::KernelEditor(Resources& resources, fs::path state_folder, std::function<void()> wake)
    : resources_(resources),
      state_folder_(std::move(state_folder)),
      wake_(std::move(wake)),
      compiling_(resources.executor()),
      watcher_(resources.executor(), wake_) {}

KernelEditor::~KernelEditor() try { document_.keep_draft(); } catch (const std::runtime_error&) {
  return;  // nobody is left to tell
}

fs::path KernelEditor::store_of(const fs::path& file, std::string_view extension) const {
  if (state_folder_.empty()) return {};
  return state_folder_ / "kernels" /
         fmt::format("{}-{:016x}{}", file.stem().string(), text_hash(whole_path(file).string()),
                     extension);
}

bool KernelEditor::is_protected(const fs::path& file) const {
  const fs::path& data = resources_.data_folder();
  // The cache has the kernels that scenes and lessons carry.
  return lies_in(file, data / "kernels") || lies_in(file, data / "assets") ||
         lies_in(file, cache_folder());
}

void KernelEditor::take_up(const fs::path& file, std::string text) {
  document_.keep_draft();
  document_ = Document(file, std::move(text), store_of(file, ".cu"), is_protected(file));
  compiling_.submit({});
  summary_ = {};
  problem_ = {};
  origin_ = {};
  is_compiling_ = false;
  defines_.reset();
  has_cleared_expected_ = false;
}

void KernelEditor::follow(const LaunchConfig& shown) {
  // Without a compiler there is nothing to edit, and no form that could make the launch anew.
  if (!resources_.compiler().toolchain().can_compile()) {
    with_launch_ = shown.kernel;
    return;
  }
  const auto before = std::exchange(shown_, shown).kernel;
  const KernelSpec& kernel = *shown.kernel;
  if (shown.kernel == before || shown.kernel == made_) return;
  const bool needs_form = kernel.manifest.empty() && kernel.recorded() == nullptr;
  if (kernel.file == document_.file() && needs_form == has_form()) {
    document_.show(kernel.source);
    origin_ = kernel.origin;
    if (!document_.has_unsaved_text()) problem_ = {};
    if (before && kernel.argument_texts == before->argument_texts &&
        kernel.entry == before->entry && kernel.recorded() == before->recorded())
      return;
  } else {
    take_up(kernel.file, kernel.source);
    origin_ = kernel.origin;
  }
  with_launch_ = needs_form ? nullptr : shown.kernel;
  if (has_form()) {
    form_ = form_of(shown);
    summary_ = summarise_source(kernel.file, kernel.source, shown, origin_);
  }
  watch();
}

void KernelEditor::open(const fs::path& file) {
  std::string text = read_source(file);
  LaunchForm remembered = read_form(store_of(file, ".toml"));
  take_up(fs::absolute(file).lexically_normal(), std::move(text));
  form_ = std::move(remembered);
  if (with_launch_) defines_.emplace();
  with_launch_ = nullptr;
  watch();
  compile(0);
}

void KernelEditor::edit(const std::function<void(Document&)>& change) {
  constexpr double pause_in_typing = 0.25;
  const std::string before = document_.text();
  change(document_);
  if (document_.text() != before) compile(pause_in_typing);
}

void KernelEditor::save_copy(const fs::path& file) {
  if (is_protected(file))
    fail("{} belongs to warpscope, and is never overwritten. Choose another folder.",
         file.string());
  write_form(store_of(file, ".toml"), has_form() ? form_ : form_of(shown_));
  const std::vector<std::string> defines = resolve(shown_)->code.defines;
  document_.save_as(file);
  open(file);
  defines_ = defines;
  compile(0);
}

void KernelEditor::set_form(const LaunchForm& form) {
  has_cleared_expected_ = has_cleared_expected_ || form.expect != form_.expect;
  form_ = form;
  compile(0);
}

void KernelEditor::compile(double after_seconds) {
  LaunchConfig settings = with_launch_
                              ? shown_
                              : LaunchConfig{.defines = defines_.value_or(shown_.defines),
                                             .include_folders = shown_.include_folders,
                                             .gpu = shown_.gpu,
                                             .instruction_budget = shown_.instruction_budget};
  // A result that a scene expects has no text in the form, and stays while it fits.
  const bool keeps_expected =
      form_.expect.empty() && !has_cleared_expected_ && shown_.kernel->file == document_.file();
  // A scene's text that has been saved to the user's own file is the user's.
  if (!document_.is_protected() && !document_.differs_from_file()) origin_.allowed_headers.reset();
  is_compiling_ = true;
  compiling_.submit([this, after_seconds, origin = origin_, settings = std::move(settings),
                     with_launch = with_launch_, file = document_.file(), text = document_.text(),
                     form = form_,
                     expected = keeps_expected ? shown_.kernel->expected : std::nullopt,
                     store = store_of(document_.file(), ".toml")](const std::stop_token& stop) {
    sleep_for(after_seconds, stop);
    Result result{stop};
    try {
      LaunchConfig launch = settings;
      if (with_launch) {
        KernelSpec kernel = *with_launch;
        kernel.origin = origin;
        launch.kernel = with_source(kernel, text);
        resources_.compiler().build(*resolve(launch), Output::debug_ptx, stop);
      } else {
        result.summary = summarise_source(file, text, settings, origin);
        launch = launch_of(resources_.compiler(), {.file = file, .text = text, .origin = origin},
                           form, settings, stop);
        launch.kernel = with_source(*launch.kernel, text);
        if (expected) launch = with_expected_values(launch, *expected);
        resolve(launch);
        if (form != read_form(store)) write_form(store, form);
      }
      result.launch = std::move(launch);
    } catch (const std::exception& problem) {
      check_cancelled(stop);
      result.problem = problem_of(problem);
    }
    const std::scoped_lock lock(mutex_);
    result_ = std::move(result);
    if (wake_) wake_();
  });
}

void KernelEditor::watch() {
  if (document_.is_protected()) return watcher_.watch({});
  std::vector<fs::path> files = summary_.headers;
  files.push_back(document_.file());
  watcher_.watch(files);
}

std::optional<LaunchConfig> KernelEditor::update() {
  if (watcher_.take_change() && (document_.reload() || !summary_.headers.empty())) compile(0);
  std::unique_lock lock(mutex_);
  std::optional<Result> result = std::exchange(result_, std::nullopt);
  lock.unlock();
  if (!result || result->stop.stop_requested()) return std::nullopt;
  is_compiling_ = false;
  problem_ = result->problem;
  if (std::exchange(summary_, result->summary).headers != summary_.headers) watch();
  document_.keep_draft();
  if (result->launch) made_ = result->launch->kernel;
  return result->launch;
}

}  // namespace warpscope
