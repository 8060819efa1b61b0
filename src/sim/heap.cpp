#include "sim/heap.h"

#include <bit>

#include "base/dim3.h"

namespace warpscope::sim {
namespace {

// The buffer starts with two words: how many bytes have been handed out, and the first freed
// piece. Each piece has two before it: its size, and the next freed piece or `in_use`.
constexpr uint64_t used_at = 0;
constexpr uint64_t first_freed_at = 8;
constexpr uint64_t header = 16;
constexpr uint64_t in_use = 0x6465'7375'6e69;

}  // namespace

uint64_t Heap::buffer_bytes(uint64_t bytes) { return round_up(bytes, header) + 2 * header; }

uint64_t Heap::word(uint64_t offset) const {
  std::array<uint8_t, 8> bytes{};
  memory_.read(memory_.resolved(start_) + offset, bytes);
  return std::bit_cast<uint64_t>(bytes);
}

void Heap::set_word(uint64_t offset, uint64_t value) {
  memory_.write(memory_.resolved(start_) + offset, std::bit_cast<std::array<uint8_t, 8>>(value));
}

uint64_t Heap::take_freed(uint64_t bytes) {
  // A kernel that overruns a piece can make the list a ring, or lead it anywhere.
  uint64_t link = first_freed_at;
  for (uint64_t steps = size() / header; steps > 0; --steps) {
    const uint64_t piece = word(link);
    if (piece < 2 * header || piece > size() || piece % header != 0) break;
    if (word(piece - header) >= bytes) {
      set_word(link, word(piece - 8));
      return piece;
    }
    link = piece - 8;
  }
  return 0;
}

uint64_t Heap::allocate(uint64_t bytes) {
  const uint64_t used = word(used_at);
  if (bytes > size() || used > size() || used % header != 0) return 0;
  bytes = round_up(bytes, header);
  // Fresh memory is used first, because the checker would take the reuse of a piece by another
  // thread for a race condition.
  uint64_t piece = used + 2 * header;
  if (piece + bytes <= size()) {
    set_word(used_at, used + header + bytes);
    set_word(piece - header, bytes);
  } else {
    piece = take_freed(bytes);
  }
  if (piece == 0) return 0;
  set_word(piece - 8, in_use);
  return start_ + piece;
}

bool Heap::free(uint64_t address) {
  const uint64_t piece = address - start_;
  if (piece < 2 * header || piece > size() || piece % header != 0 || word(piece - 8) != in_use)
    return false;
  set_word(piece - 8, word(first_freed_at));
  set_word(first_freed_at, piece);
  return true;
}

}  // namespace warpscope::sim
