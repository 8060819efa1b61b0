#pragma once

#include <fmt/format.h>
#include <concepts>
#include <string>
#include <variant>
#include <vector>

namespace warpscope {

/// What a Message needs to know of a language.
class Language {
 public:
  virtual ~Language() = default;

  /// The translation of `id`, or null if there is none. With `has_plural`, `count` picks the form.
  virtual const char* text_for(const std::string& id, bool has_plural, uint64_t count) const = 0;
  /// Converts a number that is written with a decimal point and commas between the thousands.
  virtual std::string number(std::string english) const = 0;
};

/// A text to be translated, for tables that are made at compile time. See phrase().
struct Phrase {
  const char* id = "";
};

/// Text for the user, stored as an id with its arguments. The id is the English format string.
/// A message is translated only when it is shown, so the code that makes it needs no language.
class Message {
 public:
  enum class Kind : uint8_t {
    verbatim,    ///< Shown as it is, in every language.
    number,      ///< A number in English notation.
    composed,    ///< A format string that has no words to translate.
    translated,  ///< A format string that is translated.
    counted,     ///< A translated format string with a singular and a plural.
    looked_up,   ///< A translated text that is not a format string.
  };
  using Argument = std::variant<Message, int64_t, uint64_t, double>;

  Message();
  // A string that was made at run time is a name, and stays as it is.
  Message(std::string text);
  Message(std::string_view text);
  /// Only punctuation and units are this short. Words go through tr(), or else verbatim().
  template <size_t size>
    requires(size <= 5)
  Message(const char (&text)[size]) : Message(std::string_view(text)) {}
  template <size_t size>
    requires(size > 5)
  Message(const char (&text)[size]) = delete;
  Message(Phrase phrase);
  Message(Kind kind, std::string text);
  Message(Kind kind, std::string text, std::vector<Argument> arguments, uint64_t count = 0);
  Message(const Message& other);
  Message(Message&& other) noexcept;
  Message& operator=(const Message& other);
  Message& operator=(Message&& other) noexcept;
  ~Message();

  /// The text in `language`, or in English if `language` is null.
  std::string in(const Language* language) const;
  std::string english() const { return in(nullptr); }
  explicit operator std::string() const { return english(); }
  bool empty() const { return text_.empty(); }

  Kind kind() const { return kind_; }
  /// For a counted message, this is the singular, a null character, and the plural.
  const std::string& text() const { return text_; }
  const std::vector<Argument>& arguments() const { return arguments_; }
  uint64_t count() const { return count_; }

  Message& operator+=(Message next);
  friend bool operator==(const Message& a, const Message& b) { return a.english() == b.english(); }

 private:
  Kind kind_ = Kind::verbatim;
  std::string text_;
  std::vector<Argument> arguments_;
  uint64_t count_ = 0;
};

inline Message operator+(Message first, Message second) {
  return std::move(first += std::move(second));
}

template <class Value>
Message::Argument argument_of(Value&& value) {
  using Plain = std::remove_cvref_t<Value>;
  if constexpr (std::same_as<Plain, char>) {
    return Message(std::string(1, value));
  } else if constexpr (std::floating_point<Plain>) {
    return static_cast<double>(value);
  } else if constexpr (std::integral<Plain>) {
    return std::conditional_t<std::is_signed_v<Plain>, int64_t, uint64_t>{value};
  } else if constexpr (std::same_as<Plain, const char*> || std::same_as<Plain, char*>) {
    return Message(std::string(value));
  } else {
    Message message = std::forward<Value>(value);
    return message;
  }
}

template <class... Values>
Message message_from(Message::Kind kind, fmt::string_view format, Values&&... values) {
  std::vector<Message::Argument> arguments;
  arguments.reserve(sizeof...(values));
  (arguments.push_back(argument_of(std::forward<Values>(values))), ...);
  return {kind, std::string(format.begin(), format.end()), std::move(arguments)};
}

// xgettext finds the ids by the names of tr, phrase, counted and fail; see tools/translations.

template <class... Values>
Message tr(fmt::format_string<Values...> id, Values&&... values) {
  return message_from(Message::Kind::translated, id.get(), std::forward<Values>(values)...);
}
constexpr Phrase phrase(const char* id) { return {id}; }
/// Translates an id that is not written in the code, such as a manifest's title.
inline Message looked_up(std::string id) { return {Message::Kind::looked_up, std::move(id)}; }

/// Puts messages and numbers together with punctuation alone.
template <class... Values>
Message compose(fmt::format_string<Values...> format, Values&&... values) {
  return message_from(Message::Kind::composed, format.get(), std::forward<Values>(values)...);
}
inline Message verbatim(std::string_view text) { return text; }
Message join(const std::vector<Message>& parts, std::string_view separator);

}  // namespace warpscope

/// Formats a message in English.
template <>
struct fmt::formatter<warpscope::Message> : fmt::formatter<std::string> {
  auto format(const warpscope::Message& message, fmt::format_context& context) const {
    return fmt::formatter<std::string>::format(message.english(), context);
  }
};

template <>
struct fmt::formatter<warpscope::Phrase> : fmt::formatter<warpscope::Message> {};
