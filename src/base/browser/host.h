#pragma once

#include <cstdint>
#include <string>

// The linter reads the browser's code with a native compiler, which lacks these attributes.
#ifdef __wasm__
#define WARPSCOPE_IMPORTED(name) name [[clang::import_module("host"), clang::import_name(#name)]]
#define WARPSCOPE_EXPORTED(name) [[clang::export_name(name)]]
#else
#define WARPSCOPE_IMPORTED(name) name
#define WARPSCOPE_EXPORTED(name)
#endif

/// The host is the JavaScript worker that runs the WebAssembly engine of a live page. The engine
/// may call only the host functions that are declared with WARPSCOPE_IMPORTED; any other undefined
/// symbol is a link error. This header declares the functions that the platform needs, which
/// web/src/worker/platform.ts implements.
namespace warpscope::host {

extern "C" {

/// The host later calls the engine's run_work with `work`.
void WARPSCOPE_IMPORTED(start_work)(void* work);
bool WARPSCOPE_IMPORTED(can_suspend)();
bool WARPSCOPE_IMPORTED(is_turn_over)();
void WARPSCOPE_IMPORTED(suspend)(double seconds);

// Each of these prepares an answer for answer_of, and returns its size, or 0 if there is none.
size_t WARPSCOPE_IMPORTED(convert_to_utf8)(const char* bytes, size_t size);
size_t WARPSCOPE_IMPORTED(join_accents)(const char* text, size_t size);
/// The answer is the width and the height, and then red, green, blue and alpha of each pixel.
size_t WARPSCOPE_IMPORTED(decode_png)(const void* bytes, size_t size);
size_t WARPSCOPE_IMPORTED(encode_png)(const void* pixels, int width, int height);

void WARPSCOPE_IMPORTED(copy_answer)(void* place);
}

/// Fetches the answer that the latest call of the host has prepared.
inline std::string answer_of(size_t size) {
  std::string bytes(size, '\0');
  if (size > 0) copy_answer(bytes.data());
  return bytes;
}

}  // namespace warpscope::host
