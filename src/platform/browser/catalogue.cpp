#include <libintl.h>

#include <clocale>

#include "platform/catalogue.h"

namespace warpscope {
namespace {

/// Uses the C library's gettext, because Boost.Locale is not built for WebAssembly. gettext finds
/// its file through the thread's locale, so the file is copied to where gettext looks for it.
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

}  // namespace warpscope
