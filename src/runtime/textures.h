#pragma once

#include "runtime/operations.h"

namespace warpscope::runtime {

/// The type of a texel, numbered as in CUDA. Any later kind is a compressed or packed format.
struct ChannelFormat {
  enum class Kind : unsigned { signed_integer, unsigned_integer, real, none };

  std::array<int, 4> bits{};  ///< By channel.
  Kind kind = Kind::none;
};

/// A CUDA array, which is the memory behind most textures and all surfaces.
struct ArrayShape {
  static constexpr unsigned layered = 1;
  static constexpr unsigned cubemap = 4;

  ChannelFormat format;
  size_t width = 0;
  size_t height = 0;  ///< 0 for an array with one dimension.
  size_t depth = 0;   ///< 0 for an array with fewer than three dimensions.
  unsigned flags = 0;
};

/// The place of a box within an array or within pitched memory.
struct CopyCorner {
  size_t byte = 0;  ///< Within a row.
  size_t row = 0;
  size_t slice = 0;
};

/// How a texture object reads its memory.
struct Sampling {
  bool normalises_integers = false;
  bool filters = false;
  bool has_normalised_coordinates = false;
  std::array<sim::Texture::Edge, 3> edges{};
  std::array<uint32_t, 4> border{};
};

/// A context's CUDA arrays, and its texture and surface objects. An array's handle is the address
/// of its memory, whose rows have no gaps. An object's handle is its index plus one.
class Textures {
 public:
  explicit Textures(DeviceContext& context) : context_(context) {}

  void* allocate_array(const ArrayShape& shape);
  void free_array(const void* array);
  const ArrayShape& shape_of(const void* array);
  /// One side of a copy. Fails unless the box lies within the array.
  PitchedPointer rows_in(const void* array, CopyCorner corner, const CopyExtent& extent);

  // These describe the memory of an object, which add_texture or add_object then creates.
  sim::Texture over_array(const void* array);
  sim::Texture over_line(const void* start, const ChannelFormat& format, size_t bytes);
  sim::Texture over_plane(const void* start, const ChannelFormat& format, size_t width,
                          size_t height, size_t pitch);

  /// A texture over linear memory is read by index, and so ignores most of `sampling`.
  uint64_t add_texture(sim::Texture texture, const Sampling& sampling, bool is_linear);
  uint64_t add_object(const sim::Texture& texture);
  void destroy_object(uint64_t handle);
  void destroy_all_objects() { objects_.clear(); }
  const std::vector<sim::Texture>& objects() const { return objects_; }

 private:
  DeviceContext& context_;
  std::map<uint64_t, ArrayShape> arrays_;  ///< By address.
  std::vector<sim::Texture> objects_;
};

/// One side of a copy in pitched memory. Fails unless the box fits its rows and slices.
PitchedPointer rows_at(PitchedPointer rows, CopyCorner corner, const CopyExtent& extent);

}  // namespace warpscope::runtime
