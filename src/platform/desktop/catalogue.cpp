#include "platform/catalogue.h"

#include <algorithm>
#include <boost/locale/gnu_gettext.hpp>

namespace warpscope {
namespace {

class LocaleCatalogue final : public Catalogue {
 public:
  using Facet = boost::locale::message_format<char>;

  explicit LocaleCatalogue(Facet* facet) : owner_(std::locale::classic(), facet), facet_(*facet) {}

  const char* text_for(const std::string& id, bool has_plural, uint64_t count) const override {
    return has_plural ? facet_.get(0, nullptr, id.c_str(),
                                   static_cast<int64_t>(std::min<uint64_t>(count, INT64_MAX)))
                      : facet_.get(0, nullptr, id.c_str());
  }

 private:
  std::locale owner_;
  const Facet& facet_;
};

}  // namespace

std::unique_ptr<const Catalogue> open_catalogue(const fs::path& file) {
  constexpr uint64_t largest_bytes = 16 << 20;
  const std::string bytes = read_file(file, largest_bytes);
  boost::locale::gnu_gettext::messages_info wanted;
  wanted.language = file.stem();
  wanted.encoding = "UTF-8";
  wanted.domains.emplace_back("warpscope");
  wanted.paths.emplace_back("");
  wanted.callback = [&](const std::string&, const std::string&) {
    return std::vector(bytes.begin(), bytes.end());
  };
  return std::make_unique<LocaleCatalogue>(
      boost::locale::gnu_gettext::create_messages_facet<char>(wanted));
}

}  // namespace warpscope
