#pragma once

#include <algorithm>

#include "base/message.h"

namespace warpscope::page {

/// Tells the author what publishing a page gives away, and what the page had no room for. Each
/// entry is a phrase for a list.
struct Inventory {
  std::vector<Message> carried;
  std::vector<Message> left_out;

  void note_carried(const Message& what) { add_once(carried, what); }
  void note_left_out(const Message& what) { add_once(left_out, what); }

 private:
  static void add_once(std::vector<Message>& list, const Message& what) {
    if (std::ranges::count(list, what) == 0) list.push_back(what);
  }
};

}  // namespace warpscope::page
