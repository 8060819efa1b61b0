// The functions that the worker calls. An exception becomes the part "problem" of the message.

#include "web/host.h"
#include "web/live_page.h"

namespace warpscope::web {
namespace {

template <class Work>
auto attempt(Work work) -> decltype(work()) try {
  return work();
} catch (const std::exception& problem) {
  host::send("problem", message_of(problem).english());
  return {};
}

}  // namespace

extern "C" {

/// The LivePage is never deleted, because it lives as long as the worker.
WARPSCOPE_EXPORTED("open_page") LivePage* open_page(const char* content, size_t size) {
  return attempt([&] { return new LivePage(page::content_from({content, size})); });
}

WARPSCOPE_EXPORTED("take_input") bool take_input(LivePage* page, const char* json, size_t size) {
  return attempt([&] {
    page->take(Json::parse(json, json + size));
    return true;
  });
}

WARPSCOPE_EXPORTED("send_frame") double send_frame(LivePage* page, double seconds) {
  return attempt([&] { return page->send_frame(seconds); });
}

WARPSCOPE_EXPORTED("send_picture") bool send_picture(LivePage* page, bool is_svg) {
  return attempt([&] {
    page->send_picture(is_svg);
    return true;
  });
}
}

}  // namespace warpscope::web
