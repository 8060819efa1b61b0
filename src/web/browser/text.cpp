#include <libintl.h>

#include <algorithm>
#include <clocale>

#include "platform/catalogue.h"
#include "platform/encoding.h"
#include "web/host.h"

namespace warpscope {
namespace {

/// The C library's gettext, which finds a file by the thread's locale.
class SystemCatalogue final : public Catalogue {
 public:
  explicit SystemCatalogue(const fs::path& file) : language_(file.stem()) {
    const fs::path place = fs::path(root) / language_ / "LC_MESSAGES" / (language_ + ".mo");
    fs::create_directories(place.parent_path());
    if (!fs::exists(place)) replace_with_copy(place, file);
    bindtextdomain(language_.c_str(), root);
    locale_ = newlocale(LC_MESSAGES_MASK, language_.c_str(), nullptr);
  }
  SystemCatalogue(const SystemCatalogue&) = delete;
  SystemCatalogue& operator=(const SystemCatalogue&) = delete;
  ~SystemCatalogue() override { freelocale(locale_); }

  const char* text_for(const std::string& id, bool has_plural, uint64_t count) const override {
    // Plural rules look at the last few digits, and at whether the count is small.
    constexpr uint64_t large = 1'000'000;
    const auto before = uselocale(locale_);
    const char* const text = has_plural ? dngettext(language_.c_str(), id.c_str(), id.c_str(),
                                                    count < large ? count : large + count % large)
                                        : dgettext(language_.c_str(), id.c_str());
    uselocale(before);
    return text == id.c_str() ? nullptr : text;
  }

 private:
  static constexpr const char* root = "/locale";
  std::string language_;
  locale_t locale_;
};

}  // namespace

std::unique_ptr<const Catalogue> open_catalogue(const fs::path& file) {
  return std::make_unique<SystemCatalogue>(file);
}

/// The export has done that.
std::string decode_text(std::string_view bytes) { return std::string(bytes); }

std::string with_joined_accents(std::string_view text) {
  // In UTF-8, no character below the first accent, U+0300, has a byte this high.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xcc; }))
    return std::string(text);
  return host::answer_of(host::join_accents(text.data(), text.size()));
}

}  // namespace warpscope
