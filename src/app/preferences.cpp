#include "app/preferences.h"

#include <algorithm>

#include "base/text.h"
#include "platform/system.h"
#include "platform/toml_table.h"
#include "platform/toml_writer.h"
#include "platform/translator.h"

namespace warpscope {
namespace {

constexpr std::string_view settings_file = "settings.toml";
constexpr int version = 2;

std::string desktop_language(const std::vector<std::string>& known) {
  for (const char* const name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    const auto locale = environment_variable(name);
    if (!locale) continue;
    for (const char* const ends : {".@", "_.@"}) {
      std::string code = locale->substr(0, locale->find_first_of(ends));
      if (std::ranges::count(known, code) > 0) return code;
    }
    break;
  }
  return "en";
}

}  // namespace

Preferences read_preferences(const fs::path& folder) {
  const fs::path file = folder / settings_file;
  const std::vector<std::string> known = languages_in(find_data_folder());
  if (!fs::exists(file)) return {.language = desktop_language(known)};
  const auto table = TomlTable::parse(read_text(file), file, version);
  Preferences preferences{
      .language = known[table.choice("language", join(known, " ")).value_or(0)],
      .dark = table.choice("theme", "light dark").value_or(0) == 1,
      .projector = table.flag("projector").value_or(false),
      .text_scale =
          table.number("text_scale", Preferences::least_text_scale, Preferences::most_text_scale)
              .value_or(1)};
  preferences.motion = table.flag("motion").value_or(true);
  table.refuse_others();
  return preferences;
}

void write_preferences(const fs::path& folder, const Preferences& preferences) {
  read_preferences(folder);  // This throws for a damaged or newer file, which must not be replaced.
  TomlWriter out;
  out.plain("version", version);
  out.text("language", preferences.language);
  out.text("theme", preferences.dark ? "dark" : "light");
  out.plain("projector", preferences.projector);
  out.plain("text_scale", preferences.text_scale);
  out.plain("motion", preferences.motion);
  fs::create_directories(folder);
  replace_file(folder / settings_file, {out.result()});
}

}  // namespace warpscope
