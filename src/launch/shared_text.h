#pragma once

#include <memory>
#include <string>

#include "data/content_hash.h"

namespace warpscope {

/// A text that never changes, and is cheap to copy, compare and hash. Each kernel of a file refers
/// to the file's whole text, so real copies would need memory that is quadratic in the number of
/// kernels.
class SharedText {
 public:
  SharedText(std::string text = {})
      : content_(std::make_shared<const Content>(Content{std::move(text)})) {}

  const std::string& text() const { return content_->text; }
  operator const std::string&() const { return text(); }
  uint64_t hash() const { return content_->hash.of(as_bytes(text())); }
  bool operator==(const SharedText& other) const {
    return content_ == other.content_ || text() == other.text();
  }

 private:
  struct Content {
    std::string text;
    CachedHash hash;
  };

  std::shared_ptr<const Content> content_;
};

}  // namespace warpscope
