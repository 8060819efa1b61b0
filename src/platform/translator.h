#pragma once

#include <memory>
#include <vector>

#include "base/message.h"
#include "platform/files.h"

namespace warpscope {

class Catalogue;

/// A language, from the .mo file that the build has made of its .po file. Any thread may use it.
class Translator final : public Language {
 public:
  explicit Translator(const fs::path& file);
  ~Translator() override;

  const char* text_for(const std::string& id, bool has_plural, uint64_t count) const override;
  std::string number(std::string english) const override;

 private:
  std::unique_ptr<const Catalogue> catalogue_;
  std::string group_mark_;
  std::string decimal_mark_;
};

/// The codes of the available languages: "en", and then each that has a translation.
std::vector<std::string> languages_in(const fs::path& data_folder);
/// Returns null for English, which needs no translator.
std::shared_ptr<const Translator> open_translator(const fs::path& data_folder,
                                                  const std::string& language);

}  // namespace warpscope
