#pragma once

#include "base/message.h"
#include "scene/scene.h"

namespace warpscope {

enum class Page : uint8_t { overview, step, chip, explore, check, limits, program };

/// Which views a figure has.
struct Layout {
  Page page = Page::overview;
  std::string only;  ///< The name of a view that fills the figure, or empty.

  bool operator==(const Layout&) const = default;
};

/// An arrangement is everything that is on screen: a scene, perhaps a second scene pinned beside it
/// for comparison, and the layout of their views. A scene file stores one arrangement.
struct Arrangement {
  Scene scene;
  std::optional<Scene> pinned;
  Layout layout;
  /// Sentences for the user about what the scene file asked for and this machine lacks.
  std::vector<Message> notes;
};

}  // namespace warpscope
