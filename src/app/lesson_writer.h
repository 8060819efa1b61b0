#pragma once

#include "app/document.h"
#include "app/presenter.h"
#include "lesson/new_slide.h"

namespace warpscope {

/// Adds slides to the lesson that the user is writing, and edits a lesson's text.
class LessonWriter {
 public:
  LessonWriter(Resources& resources, BackgroundTasks& tasks, NoticeBoard& notices,
               Presenter& presenter, fs::path state_folder)
      : resources_(resources),
        tasks_(tasks),
        notices_(notices),
        presenter_(presenter),
        state_folder_(std::move(state_folder)) {}

  /// The lesson that new slides go to: the chosen one, or else the one that is being presented if
  /// it is the user's own. Empty if there is neither.
  fs::path file() const;
  void choose(const fs::path& file) { file_ = file; }
  /// Adds the slide in the background. `done` gets the error, or an empty message on success.
  void add(NewSlide slide, std::function<void(const Message&)> done);

  /// Null while no lesson is open in the editor.
  const Document* document() const { return document_ ? &*document_ : nullptr; }
  void edit(const fs::path& file);
  /// Tells the user why a lesson cannot be read, and offers to edit its file.
  void report_unreadable(const fs::path& file, const Message& why);
  /// Unsaved text stays in a draft file.
  void close_text() { document_.reset(); }
  void type(std::string text);
  void reload_text();
  /// Both of these present the lesson that they have saved.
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
