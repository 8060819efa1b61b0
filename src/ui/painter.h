#pragma once

#include <imgui.h>

#include <array>

#include "draw/canvas.h"
#include "ui/heat_renderer.h"
#include "ui/image_textures.h"

namespace warpscope::ui {

/// Paints figures with ImGui, and gives ImGui's own controls the same fonts and colours.
class Painter {
 public:
  /// `fonts` must outlive the ImGui context.
  Painter(const Fonts& fonts, const fs::path& shader_folder, bool uses_interop);

  /// Must be called before ImGui::NewFrame.
  void begin_frame(const Style& style);
  /// Paints the figure behind all of ImGui's windows.
  void paint(const Figure& figure);
  /// Paints further shapes over the figure.
  void paint(const std::vector<Primitive>& shapes);
  ImageTextures& images() { return images_; }
  const Message& texture_route() const { return heat_.route(); }

  // These paint one shape each, for std::visit.
  void operator()(const Box& box) const;
  void operator()(const Line& line) const;
  void operator()(const Text& text) const;
  void operator()(const HeatMap& map) { heat_.add(*list_, map); }
  void operator()(const Image& image);
  void operator()(const Clip& clip);

 private:
  void style_controls(const Style& style) const;
  /// ImGui sizes a font by its height from descent to ascent, not by its em.
  float imgui_size(Font font, double size) const;

  const Fonts& fonts_;
  std::array<ImFont*, all_fonts.size()> imgui_fonts_{};
  HeatRenderer heat_;
  ImageTextures images_;
  ImDrawList* list_ = nullptr;
  bool is_clipped_ = false;
};

ImVec4 imgui_colour(Colour colour);
inline ImU32 packed(Colour colour) { return IM_COL32(colour.r, colour.g, colour.b, colour.a); }
inline ImVec2 vector_of(Point point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}
inline ImFont* imgui_font(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

}  // namespace warpscope::ui
