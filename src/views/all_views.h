#pragma once

#include <vector>

#include "views/view.h"

namespace warpscope {

/// Returns the views that appear in the window's layouts.
std::vector<View> all_views();
/// Returns the views with which lessons explain a concept. They appear in no layout, but each can
/// be exported.
std::vector<View> topic_views();

View find_view(std::string_view name);
inline void check_view_name(std::string_view name) { find_view(name); }

}  // namespace warpscope
