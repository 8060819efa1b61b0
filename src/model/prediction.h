#pragma once

#include <array>

#include "model/residency.h"
#include "model/time/advice_facts.h"
#include "model/time/limit.h"
#include "model/time/traffic.h"

namespace warpscope {

/// How long a launch takes on its card when it is repeated, and why. All of it is modelled.
struct Prediction {
  Residency residency;
  double ms = 0;
  /// By Limit. For a resource, how long it is busy; for a wait, its share of the warps' time, times
  /// the launch's.
  std::array<double, limit_count> busy_ms{};
  std::array<int, limit_count> lines{};  ///< that costs each the most; 0 for none
  Limit limit = Limit::launch;
  MemoryTraffic traffic;
  double flops = 0;           ///< that the kernel executes, apart from tensor cores
  double conflict_share = 0;  ///< of the time that shared memory is busy
  AdviceFacts advice_facts;
  std::vector<std::string> unknown_instructions;
  bool is_extrapolated = false;  ///< from the start of a long block

  const Launch& launch() const { return *residency.launch; }
  double ms_of(Limit one) const { return busy_ms[static_cast<size_t>(one)]; }
  double share_of(Limit one) const { return ms_of(one) / ms; }
  /// Shared memory and L1 are one unit: for either, these two are about both.
  double unit_ms(Limit one) const;
  Message unit_title(Limit one) const;
  int line() const { return lines[static_cast<size_t>(limit)]; }
  /// How far to trust it, from its card's validation.
  Message accuracy() const;
  /// Names what binds, and the line that costs most there.
  Message verdict() const;
  /// What would help.
  Message advice() const;
  /// What makes it less certain than usual.
  std::vector<Message> caveats() const;
};

/// Predicted times that differ by a smaller factor count as equal.
constexpr double noticeable_factor = 1.03;

/// Why the slower of the two is slower.
Message what_changed(const Prediction& one, const Message& name, const Prediction& other,
                     const Message& other_name);

[[noreturn]] void refuse_to_predict_cublas();

/// Without `registers`, the compiler says how many a thread has. A caller that has run the whole
/// grid can name its `longest_block`, which a sample might miss.
Prediction predict(Compiler& compiler, const std::shared_ptr<const Launch>& launch,
                   std::optional<int> registers, const std::stop_token& stop,
                   std::optional<Dim3> longest_block = std::nullopt);

}  // namespace warpscope
