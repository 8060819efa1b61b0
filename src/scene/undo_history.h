#pragma once

#include <deque>
#include <optional>
#include <utility>

#include "scene/arrangement.h"

namespace warpscope {

/// The earlier arrangements, for undo, and the undone ones, for redo.
class UndoHistory {
 public:
  /// Records the arrangement before a change. The changes of one gesture, such as a drag, are
  /// undone together.
  void note(Arrangement before, bool continues_gesture) {
    constexpr size_t longest = 200;
    future_.clear();
    if (continues_gesture && !past_.empty()) return;
    past_.push_back(std::move(before));
    if (past_.size() > longest) past_.pop_front();
  }

  std::optional<Arrangement> undo(Arrangement now) { return move(past_, future_, std::move(now)); }
  std::optional<Arrangement> redo(Arrangement now) { return move(future_, past_, std::move(now)); }

 private:
  using Stack = std::deque<Arrangement>;

  static std::optional<Arrangement> move(Stack& from, Stack& to, Arrangement now) {
    if (from.empty()) return std::nullopt;
    to.push_back(std::move(now));
    Arrangement next = std::move(from.back());
    from.pop_back();
    return next;
  }

  Stack past_;
  Stack future_;
};

}  // namespace warpscope
