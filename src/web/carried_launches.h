#pragma once

#include "app/controls/frontend.h"
#include "export/page/format.h"

namespace warpscope::web {

/// Tells from the page's content which launches it carries the code of.
class CarriedLaunches final : public PrecompiledLaunches {
 public:
  CarriedLaunches(Resources& resources, const page::Content& content)
      : resources_(resources), content_(content) {}

  /// Also returns false for a launch that cannot run.
  bool has(const LaunchConfig& config) const override;
  const Choices& around(const LaunchConfig& config) override;

 private:
  int target_of(const Launch& launch) const;
  std::vector<Dim3> blocks_of(const LaunchConfig& config) const;

  Resources& resources_;
  const page::Content& content_;
  LaunchConfig asked_;
  Choices choices_;
};

}  // namespace warpscope::web
