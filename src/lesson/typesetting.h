#pragma once

#include "draw/canvas.h"
#include "lesson/prose.h"

namespace warpscope {

/// The indentation of each level of a list, in units of the font size.
constexpr double list_indent = 1.4;
/// The space between two paragraphs, in units of the font size.
constexpr double paragraph_gap = 0.45;
/// A block of code is a little smaller than the text around it.
constexpr double code_scale = 0.85;

double height_of(const Canvas& canvas, const Prose& prose, double width, const Pen& pen);
/// Draws `prose` at the top of `room`, and removes the space that it takes from `room`. If the text
/// does not fit, the canvas is told so.
void draw_prose(Canvas& canvas, Rect& room, const Prose& prose, const Pen& pen);

}  // namespace warpscope
