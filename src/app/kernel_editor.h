#pragma once

#include <mutex>

#include "app/document.h"
#include "app/file_watcher.h"
#include "app/launch_form.h"
#include "base/job.h"
#include "launch/problem.h"
#include "resources/resources.h"

namespace warpscope {

/// The kernel that the user works on. Its text and its launch are compiled in the background
/// whenever they change, and only what compiles goes on to the scene.
class KernelEditor {
 public:
  KernelEditor(Resources& resources, fs::path state_folder, std::function<void()> wake);
  KernelEditor(const KernelEditor&) = delete;
  KernelEditor& operator=(const KernelEditor&) = delete;
  ~KernelEditor();

  /// Tells it what the scene runs. A kernel that it did not make itself becomes its subject.
  void follow(const LaunchConfig& shown);
  /// With the launch that is remembered for the file.
  void open(const fs::path& file);
  /// A launch that has just compiled.
  std::optional<LaunchConfig> update();

  const Document& document() const { return document_; }
  /// Lets `change` act on the document, and compiles if that changes its text.
  void edit(const std::function<void(Document&)>& change);
  /// The copy becomes the subject, with the same launch.
  void save_copy(const fs::path& file);

  /// False while a manifest or a program gives the launch.
  bool has_form() const { return has_form_; }
  const LaunchForm& form() const { return form_; }
  void set_form(const LaunchForm& form);
  const SourceSummary& summary() const { return summary_; }
  /// A text or launch is on its way to the scene.
  bool is_compiling() const { return is_compiling_; }
  /// Why the scene shows an earlier text or launch; empty if it does not.
  const Problem& problem() const { return problem_; }
  /// For one that another compiler has found in the text. It stands until the next change.
  void set_problem(Problem problem) { problem_ = std::move(problem); }

 private:
  struct Result {
    std::stop_token stop;
    SourceSummary summary;
    std::optional<LaunchConfig> launch;
    Problem problem;
  };

  fs::path store_of(const fs::path& file, std::string_view extension) const;
  bool is_protected(const fs::path& file) const;
  void take_up(const fs::path& file, std::string text);
  void compile(double after_seconds);
  void watch();

  Resources& resources_;
  fs::path state_folder_;
  std::function<void()> wake_;
  LaunchConfig shown_;
  /// Whether the kernel gets its launch from the form, as only the kernel of a user's file does.
  bool has_form_ = true;
  LaunchConfig made_;  ///< by the latest compilation
  Document document_;
  LaunchForm form_;
  std::optional<std::vector<std::string>> defines_;  ///< instead of the scene's
  SourceSummary summary_;
  Problem problem_;
  FileAccess access_;
  bool is_compiling_ = false;
  bool has_cleared_expected_ = false;
  std::mutex mutex_;
  std::optional<Result> result_;
  Job compiling_;
  FileWatcher watcher_;
};

}  // namespace warpscope
