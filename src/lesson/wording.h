#pragma once

#include <string>

#include "lesson/prose.h"
#include "session/results.h"

/// Fills in a lesson's placeholders, which are {metric}, {pinned.metric}, and quotients such as
/// {metric / pinned.metric}.
namespace warpscope {

/// Returns the results that the placeholders in `text` need. A placeholder that can never be filled
/// in is an error.
NeedSet needs_of(const Prose& text, bool has_scene, bool has_pinned);

struct FilledText {
  Prose text;
  std::string
      sources;  ///< Sentences that say whether each figure is measured, recorded or modelled.

  Prose with_sources() const {
    Prose both = text;
    std::ranges::move(plain_prose(sources), std::back_inserter(both));
    return both;
  }
};

/// Replaces the placeholders. A figure that is still being computed appears as "…". A sentence with
/// a figure that is not available is left out, and `sources` says so.
FilledText fill_in(const Prose& text, const Language* language, const Results& results,
                   const Results* pinned);

}  // namespace warpscope
