#pragma once

#include "app/controls/controls.h"
#include "app/controls/frontend.h"

/// The toolbar above the views, and the buttons of the status line.
namespace warpscope {

/// Chooses what is shown: a layout, or a slide of the lesson.
void describe_top_bar(Controls& bar, Frontend& frontend);
/// Changes the launch. In a lesson it continues the row of the top bar.
void describe_launch_bar(Controls& bar, Frontend& frontend);
/// Offers, beside `notice`, a button for what the user most likely wants next. Returns whether
/// there is such a button.
bool describe_suggestion(Controls& bar, Frontend& frontend, const Notice& notice);

/// The title of a step in a list of the slides. While the step's question is shown, the title is
/// hidden, because it often gives the answer away.
std::string listed_title(const Presentation& presentation, size_t step);

}  // namespace warpscope
