#pragma once

#include "app/document.h"
#include "app/presenter.h"
#include "lesson/new_slide.h"

namespace warpscope {

/// The lesson that the user is writing: slides are added to it, and its text is edited.
class LessonWriter {
 public:
  LessonWriter(Resources& resources, BackgroundTasks& tasks, NoticeBoard& notices,
               Presenter& presenter, fs::path state_folder)
      : resources_(resources),
        tasks_(tasks),
        notices_(notices),
        presenter_(presenter),
        state_folder_(std::move(state_folder)) {}

  /// Where slides go: the one that was chosen, or else the user's own that is being presented.
  /// Empty for none.
  fs::path file() const;
  void choose(const fs::path& file) { file_ = file; }
  /// In the background. `done` hears why it failed, or an empty message.
  void add(NewSlide slide, std::function<void(const Message&)> done);

  /// Null while no lesson's text is open.
  const Document* document() const { return document_ ? &*document_ : nullptr; }
  void edit(const fs::path& file);
  /// Tells the user why a lesson cannot be read, and offers to edit its file.
  void report_unreadable(const fs::path& file, const Message& why);
  /// What is unsaved stays in a draft.
  void close_text() { document_.reset(); }
  void type(std::string text);
  void reload_text();
  /// Both present what they have saved.
  void save(bool overwrites);
  void save_copy(const fs::path& file);

 private:
  bool is_installed(const fs::path& file) const;
  void present_saved();

  Resources& resources_;
  BackgroundTasks& tasks_;
  NoticeBoard& notices_;
  Presenter& presenter_;
  fs::path state_folder_;
  fs::path file_;
  std::optional<Document> document_;
};

}  // namespace warpscope
