#pragma once

#include <optional>

#include "arch/finding.h"
#include "base/message.h"
#include "launch/compiler.h"
#include "sim/check/violation.h"

/// When a kernel comes without a launch, warpscope guesses its sizes and data. These functions
/// distinguish the kernel's own bugs from those that only such a guess causes.
namespace warpscope {

/// The texts that turn a finding into a question, because the finding may depend on a guess.
struct GuessCaveat {
  Message question;
  Message guess;  ///< Names the guess, and says how to replace it.
};

/// Returns the launch that the source file states, if `launch` is a scaled-down version of it.
std::optional<Launch> unscaled(const Launch& launch);

/// Returns a caveat if a guessed size or guessed data may have caused the violation. To test the
/// data, it runs the blocks involved again on other values.
std::optional<GuessCaveat> guess_caveat_for(const sim::Violation& violation, const Launch& launch,
                                            const Build& build, const std::stop_token& stop);

/// Returns a caveat if a GPU would refuse the launch only because of a guess.
std::optional<GuessCaveat> caveat_for_refusal(Compiler& compiler, const Launch& launch,
                                              const std::stop_token& stop);

Finding as_question(Finding finding, const std::optional<GuessCaveat>& caveat);

}  // namespace warpscope
