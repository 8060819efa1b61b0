#pragma once

#include <cstdint>
#include <string>

#ifdef __wasm__
#define WARPSCOPE_IMPORTED(name) name [[clang::import_module("host"), clang::import_name(#name)]]
#define WARPSCOPE_EXPORTED(name) [[clang::export_name(name)]]
#else
#define WARPSCOPE_IMPORTED(name) name
#define WARPSCOPE_EXPORTED(name)
#endif

/// What the worker around the engine does for it; see web/src/worker/engine.ts.
namespace warpscope::host {

constexpr size_t code_is_on_its_way = SIZE_MAX;

extern "C" {

/// It calls run_work with this later.
void WARPSCOPE_IMPORTED(start_work)(void* work);
bool WARPSCOPE_IMPORTED(can_suspend)();
bool WARPSCOPE_IMPORTED(is_turn_over)();
void WARPSCOPE_IMPORTED(suspend)(double seconds);
/// There is news to draw.
void WARPSCOPE_IMPORTED(wake)();

// Each of these has an answer ready, and returns its size; 0 for none.
/// Returns code_is_on_its_way while the code is being downloaded.
size_t WARPSCOPE_IMPORTED(find_code)(const char* key);
size_t WARPSCOPE_IMPORTED(join_accents)(const char* text, size_t size);
/// Its width and height, and then red, green, blue and opacity of each pixel.
size_t WARPSCOPE_IMPORTED(decode_png)(const void* bytes, size_t size);
size_t WARPSCOPE_IMPORTED(encode_png)(const void* pixels, int width, int height);
void WARPSCOPE_IMPORTED(copy_answer)(void* place);

/// Adds a named part to the message for the page that is being made.
void WARPSCOPE_IMPORTED(add_to_message)(const char* name, const void* bytes, size_t size);
}

inline std::string answer_of(size_t size) {
  std::string bytes(size, '\0');
  if (size > 0) copy_answer(bytes.data());
  return bytes;
}

inline void send(const std::string& name, std::string_view bytes) {
  add_to_message(name.c_str(), bytes.data(), bytes.size());
}

}  // namespace warpscope::host
