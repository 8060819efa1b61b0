#pragma once

#include <list>
#include <memory>
#include <string>

#include "base/message.h"
#include "cuda/interop.h"
#include "draw/figure.h"

struct ImDrawList;

namespace warpscope::ui {

/// An OpenGL texture with one 32-bit float per texel.
class FloatTexture {
 public:
  FloatTexture(int columns, int rows);
  FloatTexture(const FloatTexture&) = delete;
  FloatTexture& operator=(const FloatTexture&) = delete;
  ~FloatTexture();

  unsigned name() const { return name_; }
  bool has_size(int columns, int rows) const { return columns == columns_ && rows == rows_; }
  void upload(const float* values) const;
  /// Fills the texture from a matrix of the same size on the GPU. The data goes through the host
  /// unless `tries_interop` is set and CUDA's interoperability with OpenGL works.
  void receive(const cuda::DeviceBuffer& buffer, bool tries_interop);
  bool uses_interop() const { return link_->route() == cuda::TextureLink::Route::interop; }
  /// Describes for the user which way receive() took.
  Message route() const;
  std::vector<float> read_back() const;

 private:
  unsigned name_ = 0;
  int columns_;
  int rows_;
  int device_ = -1;
  std::unique_ptr<cuda::TextureLink> link_;
};

/// Draws heat maps with the shader in shaders/. An OpenGL context must be current during the
/// renderer's whole life.
class HeatRenderer {
 public:
  HeatRenderer(const fs::path& shader_folder, bool uses_interop);
  HeatRenderer(const HeatRenderer&) = delete;
  HeatRenderer& operator=(const HeatRenderer&) = delete;
  ~HeatRenderer();

  /// Frees the textures that the last frame did not use.
  void begin_frame();
  void add(ImDrawList& list, const HeatMap& map);
  /// Describes how the latest result on a GPU reached its texture. Empty if there has been none.
  const Message& route() const { return route_; }

 private:
  struct Entry {
    Entry(int columns, int rows, bool on_device)
        : texture(columns, rows), is_on_device(on_device) {}

    FloatTexture texture;
    bool is_on_device;
    bool is_used = false;
    bool is_filled = false;
    std::shared_ptr<const void> data;
    std::vector<double> key;
  };
  struct Draw;

  Entry& entry_for(const HeatMap& map, bool on_device);
  void draw(const Draw& draw, const Rect& clip) const;

  unsigned program_ = 0;
  unsigned vertex_array_ = 0;
  unsigned colour_maps_ = 0;
  int largest_texture_ = 0;
  bool uses_interop_;
  Message route_;
  std::list<Entry> entries_;
};

}  // namespace warpscope::ui
