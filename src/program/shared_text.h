#pragma once

#include <memory>
#include <string>

namespace warpscope {

/// A text that never changes and is cheap to copy. Each kernel of a file refers to the file's whole
/// text, so real copies would need memory that is quadratic in the number of kernels.
class SharedText {
 public:
  SharedText(std::string text = {}) : text_(std::make_shared<const std::string>(std::move(text))) {}

  const std::string& text() const { return *text_; }
  operator const std::string&() const { return *text_; }
  bool operator==(const SharedText& other) const {
    return text_ == other.text_ || *text_ == *other.text_;
  }

 private:
  std::shared_ptr<const std::string> text_;
};

}  // namespace warpscope
