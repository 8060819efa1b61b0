#pragma once

#include "session/follower.h"
#include "session/session.h"
#include "support/lab.h"
#include "support/pictures.h"
#include "support/readable.h"
#include "views/page.h"

namespace warpscope::test {

/// Draws scenes as an export does.
class Views : public Lab {
 protected:
  static Scene scene_of(const LaunchConfig& config) {
    return {.config = config,
            .timed_size = config.default_timed_size(),
            .backend = Backend::emulator,
            .line = worst_line};
  }

  Figure picture(const Scene& scene, const Layout& layout, const PictureFormat& format = {},
                 bool is_pinned = false) {
    const Results results = settle(session, scene, needs_of(layout));
    return make_picture(fonts, format, layout, results, is_pinned ? &results : nullptr);
  }

  std::string text(const Scene& scene, const std::string& view) {
    return text_of(picture(scene, {.only = view}));
  }

  void expect_readable(const Figure& figure, double least_size) const {
    test::expect_readable(figure, fonts, least_size);
  }

  Fonts fonts{find_data_folder() / "fonts"};
  Session session{resources, {}};
};

}  // namespace warpscope::test
