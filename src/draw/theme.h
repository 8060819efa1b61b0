#pragma once

#include <cstddef>
#include <cstdint>

namespace warpscope {

struct Colour {
  uint8_t r = 0;
  uint8_t g = 0;
  uint8_t b = 0;
  uint8_t a = 0;  ///< The default colour is transparent.

  bool operator==(const Colour&) const = default;
};

constexpr Colour rgb(uint32_t hex) {
  return {static_cast<uint8_t>(hex >> 16), static_cast<uint8_t>(hex >> 8),
          static_cast<uint8_t>(hex), 255};
}

/// Interpolates between `from` at a `share` of 0 and `to` at 1.
Colour mix(Colour from, Colour to, double share);
/// Black or white, whichever is easier to read on `background`.
Colour ink_on(Colour background);

enum class ColourMap : uint8_t { viridis, diverging, grey };
/// `position` runs from 0 to 1.
Colour colour_at(ColourMap map, double position);

/// The colours that differ between the light and the dark appearance.
struct Theme {
  Colour page;
  Colour panel;
  Colour ink;
  Colour muted;  ///< Secondary text.
  Colour rule;   ///< Grid lines.
  Colour well;   ///< The background of something empty, such as an unused slot.
  Colour accent;
  Colour warning;
  Colour keyword;
  Colour comment;

  /// `colour`, faded towards the panel.
  Colour tint(Colour colour, double strength) const { return mix(panel, colour, strength); }
};

Theme light_theme();
Theme dark_theme();

// Okabe and Ito's palette: three colours for arrays, and the other four, in two shades, for warps.
Colour input_colour(size_t parameter);
Colour output_colour();
Colour warp_colour(size_t warp);
/// The colour of a presenter's pen and pointer.
constexpr Colour pen_colour() { return rgb(0xe8112d); }

}  // namespace warpscope
