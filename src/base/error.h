#pragma once

#include <stdexcept>
#include <stop_token>

#include "base/message.h"

namespace warpscope {

/// A problem that the user can fix. The message names the cause and the way out.
class Error : public std::runtime_error {
 public:
  explicit Error(Message message)
      : std::runtime_error(message.english()), message_(std::move(message)) {}
  const Message& message() const { return message_; }

 private:
  Message message_;
};

/// Its arguments are those of tr().
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(tr(format, std::forward<Args>(args)...));
}

/// Unwinds a job whose result is no longer wanted.
class Cancelled : public std::exception {};

/// What to tell the user about any exception.
inline Message message_of(const std::exception& problem) {
  if (const auto* const error = dynamic_cast<const Error*>(&problem)) return error->message();
  if (dynamic_cast<const std::bad_alloc*>(&problem) != nullptr)
    return tr("This computer ran out of memory. Use a smaller size.");
  return dynamic_cast<const Cancelled*>(&problem) != nullptr ? tr("Interrupted.")
                                                             : verbatim(problem.what());
}

#ifdef __EMSCRIPTEN__
/// A page has one thread, so long work takes turns with the rest.
void let_others_run();
#else
inline void let_others_run() {}
#endif

inline void check_cancelled(const std::stop_token& stop) {
  let_others_run();
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace warpscope
