#pragma once

#include <array>
#include <optional>

#include "sim/memory.h"

namespace warpscope::sim {

/// A texture or surface object. With only the first three members it holds floats, read at the
/// nearest element, with coordinates clamped to the edge.
struct Texture {
  enum class Element : uint8_t { signed_integer, unsigned_integer, real };
  enum class Edge : uint8_t { wrap, clamp, mirror, border };

  uint64_t address = 0;
  uint32_t width = 0;  ///< 0 for an object that has been destroyed.
  uint32_t height = 1;
  uint32_t depth = 1;  ///< The depth or the number of layers. Each cube counts as six layers.
  uint64_t pitch = 0;  ///< 0 for rows without gaps.
  Element element = Element::real;
  uint32_t channels = 1;
  uint32_t channel_bytes = 4;
  std::array<Edge, 3> edges{Edge::clamp, Edge::clamp, Edge::clamp};
  std::array<uint32_t, 4> border{};
  bool filters = false;
  bool has_normalised_coordinates = false;
  bool reads_fractions = false;  ///< Integers are read as fractions of their range.

  uint32_t texel_bytes() const { return channels * channel_bytes; }
  uint64_t address_of(uint64_t byte, uint64_t y, uint64_t z) const {
    return address + (z * height + y) * (pitch != 0 ? pitch : uint64_t{width} * texel_bytes()) +
           byte;
  }
  uint64_t end() const {
    return address_of(uint64_t{width} * texel_bytes(), height - 1, depth - 1);
  }
};

/// The registers that a read gives.
using Texel = std::array<uint32_t, 4>;

/// Reads one texture as the hardware does.
class TextureReader {
 public:
  /// Both arguments must outlive the reader, and the texture must lie within a buffer.
  TextureReader(const Texture& texture, const GlobalMemory& memory)
      : texture_(texture), memory_(memory) {}

  Texel fetch(std::array<int64_t, 3> index);
  /// Only the first `dimensions` coordinates of `place` count. With fewer than three, `layer` is
  /// the third.
  Texel sample(std::array<float, 3> place, int dimensions, uint32_t layer);
  Texel sample_cube(std::array<float, 3> direction, uint32_t layer);
  /// One channel of the four texels that filtering would mix.
  Texel gather(std::array<float, 3> place, int channel);
  /// The address of the latest texel that was read.
  uint64_t address() const { return address_; }

 private:
  /// Two neighbours along one side, and the second one's weight in 256ths.
  struct Between {
    std::array<int64_t, 2> index{};
    int weight = 0;
  };

  Between between(float coordinate, int side, bool filters) const;
  int64_t inside(int64_t index, int side) const;

  const Texture& texture_;
  const GlobalMemory& memory_;
  uint64_t address_ = texture_.address;
};

}  // namespace warpscope::sim
