#pragma once

#include "app/notice.h"
#include "app/presentation.h"
#include "app/settings.h"
#include "platform/translator.h"
#include "views/page.h"

namespace warpscope {

/// The user's preferences (language, theme and size of text), and the translator for the language.
class Appearance {
 public:
  /// With an empty `settings.config_folder`, changes are not saved.
  Appearance(fs::path data_folder, const Settings& settings, NoticeBoard& notices,
             const std::optional<Presentation>& presentation,
             std::function<void()> on_language_change);

  const Preferences& preferences() const { return preferences_; }
  /// Applies `change` and saves the preferences. A failure becomes a notice.
  void change_preferences(const std::function<void(Preferences&)>& change);
  void toggle(bool Preferences::* flag) {
    change_preferences([&](Preferences& chosen) { chosen.*flag = !(chosen.*flag); });
  }
  /// Returns whether text has the projector's size, as it always does in a lesson.
  bool is_projected() const;
  PictureFormat picture_format(int width, int height) const;

  const Translator* translator() const { return translator_.get(); }
  /// Translates `message` into the user's language.
  std::string say(const Message& message) const { return message.in(translator_.get()); }
  /// The name, in its own words, of the language that next_language() chooses.
  const std::string& name_of_next_language() const { return next_name_; }
  void next_language();

 private:
  std::string code_of_next_language() const;
  void load_language();

  NoticeBoard& notices_;
  const std::optional<Presentation>& presentation_;
  std::function<void()> on_language_change_;
  fs::path data_folder_;
  fs::path config_folder_;
  Preferences preferences_;
  std::shared_ptr<const Translator> translator_;
  std::string next_name_;
};

}  // namespace warpscope
