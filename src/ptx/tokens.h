#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include "base/message.h"

namespace warpscope::ptx {

/// Reads PTX a token at a time. A word keeps its dots: "ld.global.f32", "%tid.x", ".reg".
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  bool at_end() const { return current_.empty(); }
  std::string_view peek() const { return current_; }
  std::string_view take();
  /// Takes the next token if it is `token`.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  uint64_t take_integer();
  void skip_past(std::string_view token);

  bool next_is_number() const;
  /// The line that the next token is on.
  int line() const { return line_; }
  [[noreturn]] void refuse(const Message& complaint) const;

 private:
  void advance();
  void skip_blanks();

  std::string_view rest_;
  std::string_view current_;
  int line_ = 1;
};

}  // namespace warpscope::ptx
