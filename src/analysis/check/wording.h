#pragma once

#include <optional>
#include <string>

#include "analysis/check/race_advice.h"
#include "analysis/emulation.h"
#include "analysis/shared_types.h"
#include "arch/finding.h"
#include "base/message.h"
#include "sim/check/violation.h"

namespace warpscope {

/// A sentence on the further lines that one bug affects.
Message also_on(const std::set<int>& lines);

/// Puts mistakes into the words of the source: its lines, threads and array elements.
class Wording {
 public:
  /// All must outlive it. Unless it `may_compile`, places in shared arrays are given in bytes.
  Wording(Compiler& compiler, const Launch& launch, const Build& build, const LoadedLaunch& loaded,
          bool may_compile, std::stop_token stop)
      : compiler_(compiler),
        launch_(launch),
        build_(build),
        loaded_(loaded),
        may_compile_(may_compile),
        stop_(std::move(stop)) {}

  /// For any mistake but a race condition.
  Finding finding_of(const sim::Mistake& mistake);
  Finding finding_of(const RaceBug& bug);
  /// A number that is the same for all addresses in one array.
  uint64_t array_of(const sim::Mistake& mistake) const;
  /// Whether the mistake's address is in a variable or array that has members.
  bool is_in_structure(const sim::Mistake& mistake);

 private:
  /// A byte's place in a variable.
  struct Place {
    std::string name;
    Shape shape;  ///< empty for a single value
    int64_t element_bytes = 1;
    int64_t offset = 0;
    int64_t first = 0;  ///< the offset at which the variable starts, below 0 for a pointer into it
    bool is_structure = false;

    /// "tile[3][4]"; only the first index can be out of range.
    std::string element() const;
    std::string first_element() const;
    std::string last_element() const;
  };

  std::optional<Place> place_of(const sim::Mistake& mistake);
  Place place_in_allocation(size_t index, const sim::Mistake& mistake) const;
  Message element_of(const sim::Mistake& mistake);
  const sim::Extent* shared_array_of(const sim::Mistake& mistake) const;
  Message race_message(const RaceBug& bug);
  Message not_finite_message(const sim::Mistake& mistake) const;
  Message undefined_value_message(const sim::Mistake& mistake) const;
  Message alias_message(const sim::Mistake& mistake);
  /// "Line 3: thread 1 of block 0"
  Message lead_of(const sim::Mistake::Party& party) const;
  Message bad_access_message(const sim::Mistake& mistake);
  Message stray_message(const sim::Mistake& mistake, FindingKind kind) const;
  Message barrier_message(const sim::Mistake& mistake) const;
  std::string thread_of(const sim::Mistake::Party& party) const;
  std::string block_of(const sim::Mistake::Party& party) const;

  Compiler& compiler_;
  const Launch& launch_;
  const Build& build_;
  const LoadedLaunch& loaded_;
  bool may_compile_;
  std::stop_token stop_;
  std::optional<SharedTypes> shared_types_;  ///< takes a compilation, so only when needed
};

}  // namespace warpscope
