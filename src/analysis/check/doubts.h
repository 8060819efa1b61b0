#pragma once

#include <optional>

#include "arch/finding.h"
#include "base/message.h"
#include "launch/compiler.h"
#include "sim/check/violation.h"

/// Tells a kernel's own mistakes from those of the sizes and data that were made up for it.
namespace warpscope {

struct Doubt {
  Message question;
  Message guess;  ///< names it, and says how to replace it
};

/// The launch that the file states, if `launch` is a scaled-down form of it.
std::optional<Launch> unscaled(const Launch& launch);

/// To see whether made-up data is to blame, it runs the mistake's blocks again on other data.
std::optional<Doubt> doubt_about(const sim::Mistake& mistake, const Launch& launch,
                                 const Build& build, const std::stop_token& stop);

/// For a launch that a GPU would refuse.
std::optional<Doubt> doubt_about_refusal(Compiler& compiler, const Launch& launch,
                                         const std::stop_token& stop);

Finding as_question(Finding finding, const std::optional<Doubt>& doubt);

}  // namespace warpscope
