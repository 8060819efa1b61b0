#pragma once

#include <vector>

#include "sim/context.h"

namespace warpscope::sim {

/// The history of one word of shared memory.
struct SharedWord {
  uint64_t origin = 0;      ///< The global address whose value the word holds; 0 for none.
  uint32_t written_at = 0;  ///< The position just after the write; 0 for never.
  uint16_t writer = 0;      ///< The thread that wrote the word.
  bool is_data = false;     ///< The value comes from memory, unlike a constant such as padding.

  bool operator==(const SharedWord&) const = default;
};

/// Follows values through one warp's registers: which are data, and where they were loaded from.
/// This is how the views find tiles and sums in any kernel, without knowing its source.
class Provenance {
 public:
  /// What an instruction turned out to be.
  struct Effect {
    bool multiplies = false;   ///< It multiplies two data values.
    bool accumulates = false;  ///< It adds such a product to a sum.
    bool multiplies_matrices = false;
  };

  /// An instruction that `lanes` have just executed, in the frame that starts at `first_row`.
  struct Step {
    const Op& op;
    LaneMask lanes;
    uint32_t first_row;
    LaneMask selected;  ///< For a select, the lanes that took source 0.
    const Request& request;
  };

  Effect follow(const Step& step, size_t row_count);
  /// What `lane` puts into shared memory with element `element` of a store.
  SharedWord stored_word(const Step& step, int element, int lane) const;

  size_t memory_bytes() const {
    return tags_.size() * sizeof(Tags) + origins_.size() * sizeof(Origins);
  }
  bool operator==(const Provenance&) const = default;

 private:
  struct Tags {
    LaneMask data = 0;
    LaneMask product = 0;
    LaneMask has_origin = 0;
    uint32_t origins = 0;  ///< An index into origins_, plus 1; 0 until the row first needs one.

    bool operator==(const Tags&) const = default;
  };
  using Origins = std::array<uint64_t, warp_size>;

  Tags tags_of(const Step& step, Ref ref) const;
  Origins& origins_of(Tags& tags);
  void copy_origins(const Step& step, Ref source, LaneMask lanes, Tags& target);

  std::vector<Tags> tags_;  ///< By row.
  std::vector<Origins> origins_;
};

}  // namespace warpscope::sim
