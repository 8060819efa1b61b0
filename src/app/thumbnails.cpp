#include "app/thumbnails.h"

#include "draw/placement.h"
#include "export/png.h"
#include "platform/cache.h"
#include "session/follower.h"
#include "views/page.h"

namespace warpscope {
namespace {

/// The kernel's most telling view, without its text, which would be too small to read.
Figure figure_of(Resources& resources, const Fonts& fonts, const LaunchConfig& config, bool dark,
                 const std::stop_token& stop) {
  Scene scene{
      .config = config, .timed_size = config.size(), .backend = Backend::emulator, .phase = 1};
  if (config.is_linear()) {
    scene.config.block = {32};
    scene.phase = INT32_MAX;
  }
  Session session(resources, {.stop = stop});
  const Results results = settle(session, scene, needs_analysis | needs_best_picture);
  Figure large = make_picture(fonts,
                              {.width = 2 * Thumbnails::width,
                               .height = 2 * Thumbnails::height,
                               .dark = dark,
                               .is_bare = true},
                              {.only = std::string(best_picture_of(results))}, results, nullptr);
  std::erase_if(large.shapes,
                [](const Primitive& shape) { return std::holds_alternative<Text>(shape); });
  Figure small{.width = Thumbnails::width, .height = Thumbnails::height};
  Placement({0, 0, large.width, large.height}, {0, 0, small.width, small.height})
      .copy(large.shapes, small);
  return small;
}

}  // namespace

Bitmap Thumbnails::make(const std::string& kernel, bool dark, const std::stop_token& stop) {
  const LaunchConfig config =
      default_config(resources_.kernels().find(kernel), resources_.stand_in_profile());
  const Cache cache;
  const Cache::Key key{"thumbnail", config.text(), dark ? "dark" : "light"};
  if (const auto file = cache.find_file(key, ".png")) return read_bitmap(*file);
  const std::string png = to_png(figure_of(resources_, fonts_, config, dark, stop), fonts_);
  return read_bitmap(cache.store(key, png, ".png"));
}

void Thumbnails::want(const std::vector<std::string>& kernels, bool dark) {
  if (wanted_.first == kernels && wanted_.second == dark) return;
  wanted_ = {kernels, dark};
  job_.submit([this, kernels, dark](const std::stop_token& stop) {
    for (const std::string& kernel : kernels) {
      check_cancelled(stop);
      if (find(kernel, dark)) continue;
      try {
        const auto bitmap = shared(make(kernel, dark, stop));
        const std::scoped_lock lock(mutex_);
        made_[{kernel, dark}] = bitmap;
      } catch (const std::runtime_error&) {
        continue;  // The tile stays empty. Choosing the kernel shows the error.
      }
      if (wake_) wake_();
    }
  });
}

std::shared_ptr<const Bitmap> Thumbnails::find(const std::string& kernel, bool dark) const {
  const std::scoped_lock lock(mutex_);
  const auto found = made_.find({kernel, dark});
  return found == made_.end() ? nullptr : found->second;
}

}  // namespace warpscope
