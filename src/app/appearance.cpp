#include "app/appearance.h"

namespace warpscope {

Appearance::Appearance(fs::path data_folder, const Settings& settings, NoticeBoard& notices,
                       const std::optional<Presentation>& presentation,
                       std::function<void()> on_language_change)
    : notices_(notices),
      presentation_(presentation),
      on_language_change_(std::move(on_language_change)),
      data_folder_(std::move(data_folder)),
      config_folder_(settings.config_folder),
      preferences_(settings.preferences) {
  load_language();
}

void Appearance::change_preferences(const std::function<void(Preferences&)>& change) {
  const Preferences before = preferences_;
  change(preferences_);
  if (preferences_ == before) return;
  notices_.attempt([&] {
    if (preferences_.language != before.language) {
      load_language();
      on_language_change_();
    }
    if (!config_folder_.empty()) write_preferences(config_folder_, preferences_);
  });
}

bool Appearance::is_projected() const {
  return preferences_.projector || presentation_.has_value();
}

PictureFormat Appearance::picture_format(int width, int height) const {
  return {width, height, preferences_.dark, is_projected(), false, translator_};
}

std::string Appearance::code_of_next_language() const {
  const std::vector<std::string> known = languages_in(data_folder_);
  return known[(std::ranges::find(known, preferences_.language) - known.begin() + 1) %
               known.size()];
}

void Appearance::load_language() {
  translator_ = open_translator(data_folder_, preferences_.language);
  // TRANSLATORS: The name of your own language.
  next_name_ = tr("English").in(open_translator(data_folder_, code_of_next_language()).get());
}

void Appearance::next_language() {
  change_preferences([&](Preferences& chosen) { chosen.language = code_of_next_language(); });
}

}  // namespace warpscope
