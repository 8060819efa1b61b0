#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>

namespace warpscope {

/// A set of byte offsets in an array, stored as one bit for each byte. The operating system
/// provides memory only for the parts of the set that have been written to.
class ByteSet {
 public:
  explicit ByteSet(uint64_t size);
  /// Restores a set of the same size from its words().
  ByteSet(uint64_t size, std::span<const uint8_t> words);

  /// All functions that take a range ignore the part of it beyond the array's end.
  void add(uint64_t begin, uint64_t end);
  void add(const ByteSet& other);
  bool has_any(uint64_t begin, uint64_t end) const { return find(begin, end, true).has_value(); }
  /// The first byte of the range that is in the set, or that is not in it if `is_in` is false.
  std::optional<uint64_t> find(uint64_t begin, uint64_t end, bool is_in) const;
  std::optional<uint64_t> first_in_both(const ByteSet& other) const;

  uint64_t count() const { return count_; }
  bool is_full() const { return count_ == size_; }
  /// Every byte of the set is at least first() and less than end().
  uint64_t first() const { return first_; }
  uint64_t end() const { return end_; }
  std::span<const uint8_t> words() const;

 private:
  struct Free {
    void operator()(uint64_t* words) const { std::free(words); }
  };

  void add_to_word(uint64_t index, uint64_t bits);

  uint64_t size_;
  uint64_t count_ = 0;
  uint64_t first_ = UINT64_MAX;
  uint64_t end_ = 0;
  std::unique_ptr<uint64_t[], Free> words_;
};

}  // namespace warpscope
