#pragma once

#include "base/browser/host.h"

/// The host functions that a live page needs besides those of the platform. They are implemented
/// in web/src/worker/engine.ts.
namespace warpscope::host {

constexpr size_t code_is_on_its_way = SIZE_MAX;

extern "C" {

/// Tells the worker that there is something new to draw.
void WARPSCOPE_IMPORTED(wake)();
/// Prepares an answer and returns its size, or code_is_on_its_way during the download.
size_t WARPSCOPE_IMPORTED(find_code)(const char* key);
/// Adds a named part to the message that is being made for the page.
void WARPSCOPE_IMPORTED(add_to_message)(const char* name, const void* bytes, size_t size);
}

inline void send(const std::string& name, std::string_view bytes) {
  add_to_message(name.c_str(), bytes.data(), bytes.size());
}

}  // namespace warpscope::host
