#pragma once

#include <optional>
#include <string>
#include <utility>

#include "platform/open_file.h"

namespace warpscope {

/// The text in an editor, and its relation to its file. Text that has been typed but not saved is
/// also kept in a draft file, so that neither opening another file nor a crash loses it. Each
/// window locks its own draft file: the first is `draft_file`, and further ones are numbered.
class Document {
 public:
  Document() = default;
  /// With an empty `draft_file`, no draft is kept. A protected file is never written.
  Document(fs::path file, std::string text, fs::path draft_file, bool is_protected);

  const fs::path& file() const { return file_; }
  const std::string& text() const { return draft_ ? *draft_ : text_; }
  bool is_protected() const { return is_protected_; }
  bool has_unsaved_text() const { return draft_.has_value(); }
  bool differs_from_file() const { return text() != saved_; }
  /// Returns whether the file has changed while there was unsaved text.
  bool has_conflict() const { return draft_ && newer_; }

  /// Shows a variant that does not count as unsaved, such as the text with a barrier taken out.
  void show(std::string text) { text_ = std::move(text); }
  void type(std::string text);
  /// Writes the draft file, if the user has typed since it was last written.
  void keep_draft();
  bool may_have_draft() const { return !has_sought_draft_; }
  /// Restores the text that an earlier visit left unsaved. Returns whether there was any.
  bool resume_draft();
  /// Reads the file again. Returns whether text() has changed.
  bool reload();

  /// Throws for a protected file, and for a conflict unless `overwrites` is set.
  void save(bool overwrites);
  void save_as(const fs::path& file);
  /// Goes back to the file's text. Returns the file in which the unsaved text has been kept.
  fs::path revert();

 private:
  /// Locks the first draft file that no window holds, and that exists or is new as `existing` asks.
  bool claim_draft_file(bool existing);
  void drop_draft();

  fs::path file_;
  fs::path first_draft_file_;
  fs::path draft_file_;  ///< Valid while `lock_` is held.
  std::optional<OpenFile> lock_;
  bool is_protected_ = true;
  std::string saved_;  ///< The file's text, as it was last read or written.
  std::string text_;
  std::optional<std::string> draft_;
  /// The file's text, if another program has changed it while there was a draft.
  std::optional<std::string> newer_;
  bool has_sought_draft_ = false;
  bool is_draft_kept_ = true;
};

}  // namespace warpscope
