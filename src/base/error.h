#pragma once

#include <array>
#include <stdexcept>
#include <stop_token>
#include <vector>

#include "base/message.h"

namespace warpscope {

/// Something the user can mend. The message names the cause and the way out.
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

enum class FindingKind : uint8_t {
  race,
  out_of_bounds,
  misaligned,
  uninitialized_read,
  inactive_lane,
  shared_alias,
  barrier_divergence,
  hang,
  launch_limit,
  assertion,
  trap,
  stack,
  host_pointer,
  device_pointer,
  copy_direction,
  copy_size,
  use_after_free,
  missing_sync,
  stream_race,
  memset_value,
  api_error,
  grid_too_small,
  not_finite,
  leak,
  stale_error
};

/// In English, it is the kind's name in JSON.
inline Message name_of(FindingKind kind) {
  constexpr std::array names{phrase("race"),
                             phrase("out-of-bounds"),
                             phrase("misaligned"),
                             phrase("uninitialized-read"),
                             phrase("inactive-lane"),
                             phrase("shared-alias"),
                             phrase("barrier-divergence"),
                             phrase("hang"),
                             phrase("launch-limit"),
                             phrase("assertion"),
                             phrase("trap"),
                             phrase("stack"),
                             phrase("host-pointer"),
                             phrase("device-pointer"),
                             phrase("copy-direction"),
                             phrase("copy-size"),
                             phrase("use-after-free"),
                             phrase("missing-sync"),
                             phrase("stream-race"),
                             phrase("memset-value"),
                             phrase("api-error"),
                             phrase("grid-too-small"),
                             phrase("not-finite"),
                             phrase("leak"),
                             phrase("stale-error")};
  return names[static_cast<size_t>(kind)];
}

/// A mistake in a kernel or its launch.
struct Finding {
  FindingKind kind{};
  std::vector<int> lines;
  Message message;
  bool guessed = false;  ///< it rests on a size or on data that warpscope made up
};

/// A finding that stops the kernel.
class Fault : public Error {
 public:
  explicit Fault(Finding finding) : Error(finding.message), finding_(std::move(finding)) {}
  const Finding& finding() const { return finding_; }

 private:
  Finding finding_;
};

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
