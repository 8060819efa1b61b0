// This file puts a prediction into words.

#include "base/text.h"
#include "model/prediction.h"

namespace warpscope {

Message Prediction::accuracy() const {
  const auto& validation = launch().gpu.validation;
  if (!validation) return tr("Predictions for this card have not been validated.");
  return tr("Of {} predictions for this card, nine in ten were within a factor of {}.",
            validation->launches, rounded(validation->usual_factor));
}

Message Prediction::unit_title(Limit one) const {
  if (ms_of(one) >= 0.95 * unit_ms(one)) return words_of(one).title;
  return launch().gpu.constants().l1_kb > 0 ? tr("shared memory and L1")
                                            : words_of(Limit::shared).title;
}

Message Prediction::verdict() const {
  const Message title = unit_title(limit);
  return line() == 0 ? tr("The limit: {}.", title)
                     : tr("The limit: {}, most of all on line {}.", title, line());
}

std::vector<Message> Prediction::caveats() const {
  std::vector<Message> caveats;
  if (!unknown_instructions.empty()) {
    caveats.push_back(
        tr("The model does not know {}, and counts four integer instructions for each.",
           join(unknown_instructions, ", ")));
  }
  if (is_extrapolated) {
    caveats.push_back(
        tr("A block is too long to follow to its end. The rest of its loop is taken "
           "to be like the start, and what comes after the loop is left out."));
  }
  return caveats;
}

Message what_changed(const Prediction& one, const Message& name, const Prediction& other,
                     const Message& other_name) {
  if (one.ms < other.ms) return what_changed(other, other_name, one, name);
  const Message title = one.unit_title(one.limit);
  if (one.ms < noticeable_factor * other.ms)
    return tr("The model expects no difference between {} and {}.", name, other_name);
  if (one.unit_ms(one.limit) < noticeable_factor * other.unit_ms(one.limit)) {
    return tr("The limit of {} is {}, with no more work than in {}, but longer pauses.", name,
              title, other_name);
  }
  Message slower = tr("What holds {} back: {}, with {} ms against {} ms.", name, title,
                      rounded(one.unit_ms(one.limit)), rounded(other.unit_ms(one.limit)));
  if (one.limit != Limit::shared && one.limit != Limit::l1) return slower;
  const auto growth = [&](Limit part) { return one.ms_of(part) - other.ms_of(part); };
  if (growth(Limit::l1) > growth(Limit::shared))
    return slower + " " + tr("Mostly, its global accesses take longer.");
  return slower + " " +
         (one.conflict_share > other.conflict_share + 0.1
              ? tr("Mostly, it has more bank conflicts.")
              : tr("Mostly, it has more shared accesses and barriers."));
}

}  // namespace warpscope
