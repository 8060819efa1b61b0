#pragma once

#include "base/job.h"
#include "draw/figure.h"
#include "resources/resources.h"

namespace warpscope {

/// A small picture of each built-in kernel at work. They are made one by one in the background,
/// and kept in the cache.
class Thumbnails {
 public:
  static constexpr int width = 400;
  static constexpr int height = 240;

  Thumbnails(Resources& resources, const Fonts& fonts, std::function<void()> wake)
      : resources_(resources), fonts_(fonts), wake_(std::move(wake)), job_(resources.executor()) {}

  /// Starts making the pictures of `kernels`, instead of those that were wanted before.
  void want(const std::vector<std::string>& kernels, bool dark);
  /// Null until the picture has been made.
  std::shared_ptr<const Bitmap> find(const std::string& kernel, bool dark) const;

 private:
  Bitmap make(const std::string& kernel, bool dark, const std::stop_token& stop);

  Resources& resources_;
  const Fonts& fonts_;
  std::function<void()> wake_;
  std::pair<std::vector<std::string>, bool> wanted_;
  mutable std::mutex mutex_;
  std::map<std::pair<std::string, bool>, std::shared_ptr<const Bitmap>> made_;
  Job job_;
};

}  // namespace warpscope
