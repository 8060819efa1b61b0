#pragma once

#include <string>

namespace warpscope::cuda {

/// Asks the driver's management library whether a GPU is slowed by power or heat.
class ThrottleWatch {
 public:
  explicit ThrottleWatch(const std::string& bus_id);

  /// It is also false if the library is missing.
  bool is_throttled() const;

 private:
  void* device_ = nullptr;
  int (*reasons_)(void*, unsigned long long*) = nullptr;
};

}  // namespace warpscope::cuda
