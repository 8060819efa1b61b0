// Loads and stores.

#include <cstring>

#include "sim/ops/runs.h"

namespace warpscope::sim {
namespace {

void load_runs(const Context& context, const Op& op, const Runs& runs) {
  uint32_t offset = 0;
  for (int element = 0; element < op.count; ++element) {
    Row* row = context.rows_to_write(op.destination[element]);
    for (int done = 0; done < op.element_bytes; done += 4, offset += 4, ++row) {
      for (int half = 0; half < 2; ++half) {
        uint32_t* const words = &row->word[half * half_warp];
        const uint8_t* const bytes = runs.start[half] + offset;
        if (runs.stride == 4) {
          std::memcpy(words, bytes, 32);  // The compiler keeps these two parts as vectors.
          std::memcpy(words + 8, bytes + 32, 32);
        } else if (runs.stride == 0) {
          uint32_t word = 0;
          std::memcpy(&word, bytes, 4);
          // Clang leaves a plain loop unvectorised for WebAssembly.
          using Four [[gnu::vector_size(16)]] = uint32_t;
          const Four four{word, word, word, word};
          for (int lane = 0; lane < half_warp; lane += 4)
            std::memcpy(words + lane, &four, sizeof four);
        } else {
          for (int lane = 0; lane < half_warp; ++lane)
            std::memcpy(words + lane, bytes + lane * runs.stride, 4);
        }
      }
    }
  }
}

void load_words(Context& context, const Op& op, LaneMask active) {
  if (Runs runs; find_runs(context, op, active, runs)) return load_runs(context, op, runs);
  access_memory(context, op, active, [&](const uint8_t* bytes, const Row& offsets, LaneMask lanes) {
    for (int element = 0; element < op.count; ++element) {
      Row* const target = context.rows_to_write(op.destination[element]);
      for (int word = 0; word < op.element_bytes / 4; ++word, bytes += 4) {
        Row partial;
        Row& row = lanes == all_lanes ? target[word] : partial;
#pragma GCC unroll 32
        for (int lane = 0; lane < warp_size; ++lane)
          std::memcpy(&row.word[lane], bytes + offsets.word[lane], 4);
        if (lanes != all_lanes) commit(target[word], partial, lanes);
      }
    }
  });
}

/// Loads a kernel parameter. It has a fast path because every warp starts with several such loads.
template <int words>
void load_parameter(Context& context, const Op& op, LaneMask active) {
  const uint64_t offset = context.rows(op.source[0])->word[0] + op.offset;
  const std::vector<uint8_t>& parameters = context.launch.parameters;
  if (active != all_lanes || offset > UINT32_MAX || offset + 4 * words > parameters.size() ||
      offset % (4 * words) != 0)
    return load_words(context, op, active);
  std::array<uint32_t, words> value{};
  std::memcpy(value.data(), &parameters[offset], sizeof value);
  Row* const target = context.rows_to_write(op.destination[0]);
  for (int word = 0; word < words; ++word) {
    for (uint32_t& lane : target[word].word) lane = value[word];
  }
}

void store(Context& context, const Op& op, LaneMask active) {
  if (Runs runs; op.element_bytes == 4 && op.count == 1 && find_runs(context, op, active, runs)) {
    const uint32_t* words = context.rows(op.source[1])->word.data();
    for (uint8_t* const start : runs.start) {
      runs.stride == 0 ? std::memcpy(start, words + half_warp - 1, 4)
                       : std::memcpy(start, words, 4 * half_warp);
      words += half_warp;
    }
    return;
  }
  access_memory(context, op, active, [&](uint8_t* bytes, const Row& offsets, LaneMask lanes) {
    const int piece = std::min<int>(op.element_bytes, 4);
    for (int element = 0; element < op.count; ++element) {
      const Row* row = context.rows(op.source[element + 1]);
      for (int done = 0; done < op.element_bytes; done += piece, bytes += piece, ++row) {
        if (piece == 4 && lanes == all_lanes) {
#pragma GCC unroll 32
          for (int lane = 0; lane < warp_size; ++lane)
            std::memcpy(bytes + offsets.word[lane], &row->word[lane], 4);
        } else if (piece == 4) {
          for (const int lane : EachLane(lanes))
            std::memcpy(bytes + offsets.word[lane], &row->word[lane], 4);
        } else {
          for (const int lane : EachLane(lanes))
            std::memcpy(bytes + offsets.word[lane], &row->word[lane], piece);
        }
      }
    }
  });
}

void decode_common(Decoder& d, Role role, size_t address, size_t data) {
  Op& op = d.op();
  op.role = role;
  op.element_bytes = bytes_of(d.type());
  op.is_signed = is_signed(d.type());
  op.count = d.has("v8") ? 8 : d.has("v4") ? 4 : d.has("v2") ? 2 : 1;
  if (d.elements(data).size() != op.count ||
      op.count * op.element_bytes > (d.space() == ptx::Space::global ? widest_access : 16) ||
      d.type() == ptx::Type::pred) {
    throw Unsupported();
  }
  d.add_address(d.operand(address));
  d.ignore({"weak", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc", "L1::", "L2::", "gpu", "sys"});
  op.is_block_scoped = d.has("cta");
  op.acquires = !d.has("relaxed");
  if (const auto strength = d.one_of({"volatile", "relaxed", "acquire", "release"})) {
    op.ordering = std::array{Ordering::is_volatile, Ordering::relaxed, Ordering::relaxed,
                             Ordering::release}[*strength];
    op.polls = role == Role::load;
    if (op.space == ptx::Space::global || op.space == ptx::Space::generic)
      d.program().blocks_communicate = true;
  }
}

}  // namespace

/// Loads elements that are narrower than their registers.
void load_extending(Context& context, const Op& op, LaneMask active) {
  access_memory(context, op, active, [&](const uint8_t* bytes, const Row& offsets, LaneMask lanes) {
    for (int element = 0; element < op.count; ++element, bytes += op.element_bytes) {
      for (const int lane : EachLane(lanes)) {
        uint64_t bits = 0;
        std::memcpy(&bits, bytes + offsets.word[lane], op.element_bytes);
        context.set_value(op.destination[element], lane,
                          extend(bits, op.element_bytes, op.is_signed));
      }
    }
  });
}

Handler word_loader(const Decoder& decoder) { return fastest<load_words>(decoder); }
Handler storer(const Decoder& decoder) { return fastest<store>(decoder); }

void decode_load(Decoder& d) {
  decode_common(d, Role::load, 1, 0);
  Op& op = d.op();
  bool fills_registers = op.element_bytes >= 4;
  for (const ptx::Operand& element : d.elements(0)) {
    d.add_destination(element, d.type());
    if (op.destination[op.destination_count - 1].wide && op.element_bytes < 8)
      fills_registers = false;
  }
  op.run = fills_registers ? word_loader(d) : load_extending;
  if (fills_registers && op.space == ptx::Space::param && op.source[0].bank == Bank::constants &&
      op.count == 1 && !op.polls)
    op.run = op.element_bytes == 4 ? fastest<load_parameter<1>>(d) : fastest<load_parameter<2>>(d);
}

void decode_store(Decoder& d) {
  decode_common(d, Role::store, 0, 1);
  for (const ptx::Operand& element : d.elements(1)) d.add_source(element, d.type());
  d.op().run = storer(d);
}

void decode_fence(Decoder& d) {
  d.op().ordering = d.has("cta") ? Ordering::block_fence : Ordering::device_fence;
  d.op().acquires = !d.has("release");
  d.op().releases = !d.has("acquire");
  d.ignore({""});
  d.op().run = [](Context& context, const Op& op, LaneMask lanes) {
    if (Observer* const observer = context.outputs.observer) observer->on_fence(context, op, lanes);
  };
}

/// Prefetching and sleeping do nothing, because the emulator has neither caches nor a clock.
void decode_hint(Decoder& d) {
  d.ignore({""});
  d.op().run = [](Context&, const Op&, LaneMask) {};
}

}  // namespace warpscope::sim
