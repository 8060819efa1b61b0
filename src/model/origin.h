#pragma once

#include <cstdint>
#include <string>
#include "base/message.h"

namespace warpscope {

enum class Source : uint8_t { measured, recorded, modelled };

/// Where a number comes from: a measurement on this machine, a recording, or the model. Every
/// performance figure that warpscope shows has an origin.
struct Origin {
  Source source;
  std::string device;

  /// Returns "measured", "recorded" or "modelled", as in JSON.
  Message word() const;
  /// Returns a text such as "Recorded on NVIDIA H100" or "Modelled for H100 SXM".
  Message text() const;
  /// Returns text() without the word "NVIDIA".
  Message short_text() const;

  bool operator==(const Origin&) const = default;
};

}  // namespace warpscope
