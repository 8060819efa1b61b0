#pragma once

#include <map>

#include "draw/canvas.h"

/// These are the building blocks of the topic views and of slides. Each one picks the largest text
/// size that fits its space.
namespace warpscope {

/// Draws a table whose first row is the heading and whose cells wrap. Returns the text size that it
/// used.
double draw_table(Canvas& canvas, Rect room, const std::vector<std::vector<std::string>>& rows,
                  double wanted_size = 0);

/// Returns the size at which draw_code() shows all of `source`, or the smallest size if nothing
/// fits.
double code_size(const Canvas& canvas, const Rect& room, std::string_view source);
/// Draws highlighted code, with the background colours that `marks` gives to some lines. Returns
/// each line's rectangle.
std::map<int, Rect> draw_code(Canvas& canvas, Rect room, std::string_view source, double size,
                              const std::map<int, Colour>& marks = {});
/// Draws a whole file, in several columns if one column would need small text. If the file is cut
/// short, a note says so.
void draw_code_in_columns(Canvas& canvas, const Rect& room, std::string_view source);

/// Draws a rounded box with a name, and with `detail` under the name if there is room.
void draw_named_box(Canvas& canvas, const Rect& rect, Colour colour, const Message& name,
                    const Message& detail = {});

}  // namespace warpscope
