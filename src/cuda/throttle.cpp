#include "cuda/throttle.h"

#include "platform/system.h"

namespace warpscope::cuda {

ThrottleWatch::ThrottleWatch(const std::string& bus_id) {
  // The library is never shut down, because starting it again is slow.
  constexpr const char* library = "libnvidia-ml.so.1";
  const auto start = reinterpret_cast<int (*)()>(find_function(library, "nvmlInit_v2"));
  const auto find = reinterpret_cast<int (*)(const char*, void**)>(
      find_function(library, "nvmlDeviceGetHandleByPciBusId_v2"));
  if (start == nullptr || find == nullptr || start() != 0 || find(bus_id.c_str(), &device_) != 0)
    return;
  reasons_ = reinterpret_cast<decltype(reasons_)>(
      find_function(library, "nvmlDeviceGetCurrentClocksThrottleReasons"));
}

bool ThrottleWatch::is_throttled() const {
  // The bits stand for the power cap, the hardware slowdown, the two thermal slowdowns and the
  // power brake.
  constexpr unsigned long long slowdowns = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;
  unsigned long long reasons = 0;
  return reasons_ != nullptr && reasons_(device_, &reasons) == 0 && (reasons & slowdowns) != 0;
}

}  // namespace warpscope::cuda
