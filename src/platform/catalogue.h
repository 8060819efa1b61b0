#pragma once

#include "platform/files.h"

namespace warpscope {

/// The translations of one language, from a .mo file in gettext's format.
class Catalogue {
 public:
  virtual ~Catalogue() = default;

  /// Returns null if `id` has no translation. With `has_plural`, `count` picks the form.
  virtual const char* text_for(const std::string& id, bool has_plural, uint64_t count) const = 0;
};

std::unique_ptr<const Catalogue> open_catalogue(const fs::path& file);

}  // namespace warpscope
