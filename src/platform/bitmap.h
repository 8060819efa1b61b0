#pragma once

#include <cstdint>
#include <vector>

#include "base/message.h"
#include "platform/files.h"

namespace warpscope {

constexpr int longest_picture_side = 8192;

/// A picture in memory, row by row from the top.
struct Bitmap {
  Bitmap(int columns, int rows)
      : width(columns), height(rows), pixels(static_cast<size_t>(columns) * rows) {}

  int width;
  int height;
  std::vector<uint32_t> pixels;  ///< Alpha, red, green and blue, from the top byte down.
};

/// Reads a PNG or JPEG file of at most `limit` bytes. The file's extension tells which it is.
Bitmap read_bitmap(const fs::path& file, uint64_t limit = 64 << 20);
/// Converts between the byte order of a Bitmap's pixels and that of a browser's, in both ways.
std::vector<uint32_t> with_red_and_blue_swapped(std::vector<uint32_t> pixels);

// The desktop and the browser each implement the next three. `file` is only for error messages.
Bitmap from_png(const fs::path& file, const std::string& bytes);
/// Fails in a browser. A live page carries all of its pictures as PNG.
Bitmap from_jpeg(const fs::path& file, const std::string& bytes);
std::string to_png(const Bitmap& bitmap);

/// The error that a decoder reports for a picture that it cannot read.
[[noreturn]] void refuse_picture(const fs::path& file, const Message& reason);

}  // namespace warpscope
