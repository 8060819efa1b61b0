#pragma once

#include "export/page/format.h"

namespace warpscope::web {

/// Tells which launches the page has the code of.
class CarriedLaunches {
 public:
  CarriedLaunches(Resources& resources, const page::Content& content)
      : resources_(resources), content_(content) {}

  /// False too for one that cannot run.
  bool has(const LaunchConfig& config) const;
  bool has(const Scene& scene) const;

  /// What can take the place of one part of a launch.
  struct Choices {
    std::vector<std::string> kernels;
    std::vector<Dim3> blocks;
    std::set<std::string> cards;
    std::map<std::string, std::vector<int>> options;
  };
  /// It stays valid until the next call.
  const Choices& around(const LaunchConfig& config);

 private:
  int target_of(const Launch& launch) const;
  std::vector<Dim3> blocks_of(const LaunchConfig& config) const;

  Resources& resources_;
  const page::Content& content_;
  LaunchConfig asked_;
  Choices choices_;
};

}  // namespace warpscope::web
