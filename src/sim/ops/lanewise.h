#pragma once

#include <bit>
#include <type_traits>
#include <utility>

#include "platform/system.h"
#include "sim/context.h"
#include "sim/decoder.h"

/// Turns a lambda over one lane's values into a handler for a whole warp.
namespace warpscope::sim {

/// Writes the lanes of `value` that are in `lanes`.
inline void commit(Row& target, const Row& value, LaneMask lanes) {
  if (lanes == all_lanes) {
    for (int lane = 0; lane < warp_size; ++lane) target.word[lane] = value.word[lane];
    return;
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    const uint32_t keep = (lanes & lane_bits.word[lane]) == 0 ? ~0U : 0U;
    target.word[lane] = (target.word[lane] & keep) | (value.word[lane] & ~keep);
  }
}

template <class T>
class Source {
 public:
  Source(const Context& context, Ref ref) : rows_(context.rows(ref)) {}
  T operator[](int lane) const {
    if constexpr (sizeof(T) == 8) {
      return std::bit_cast<T>(rows_[0].word[lane] | uint64_t{rows_[1].word[lane]} << 32);
    } else if constexpr (sizeof(T) == 4) {
      return std::bit_cast<T>(rows_->word[lane]);
    } else {
      return static_cast<T>(rows_->word[lane]);
    }
  }

 private:
  const Row* rows_;
};

template <>
class Source<bool> {
 public:
  Source(const Context& context, Ref ref) : mask_(context.predicate(ref)) {}
  bool operator[](int lane) const { return (mask_ & lane_bits.word[lane]) != 0; }

 private:
  LaneMask mask_;
};

/// Results are collected here first: they cannot alias the sources, so the loop vectorises.
template <class T>
struct Results {
  std::array<Row, sizeof(T) == 8 ? 2 : 1> rows;

  void set(int lane, T value) {
    if constexpr (std::is_same_v<T, bool>) {
      rows[0].word[lane] = lane_bits.word[lane] & (0U - static_cast<uint32_t>(value));
    } else if constexpr (sizeof(T) == 8) {
      rows[0].word[lane] = static_cast<uint32_t>(std::bit_cast<uint64_t>(value));
      rows[1].word[lane] = static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 32);
    } else if constexpr (sizeof(T) == 4) {
      rows[0].word[lane] = std::bit_cast<uint32_t>(value);
    } else {
      rows[0].word[lane] = static_cast<uint32_t>(value);
    }
  }

  void store(const Context& context, Ref ref, LaneMask lanes) const {
    if constexpr (std::is_same_v<T, bool>) {
      LaneMask mask = 0;
      for (const uint32_t bit : rows[0].word) mask |= bit;
      context.set_predicate(ref, mask, lanes);
    } else {
      Row* const target = context.rows_to_write(ref);
      for (size_t i = 0; i < rows.size(); ++i) commit(target[i], rows[i], lanes);
    }
  }
};

template <class T>
constexpr ptx::Type ptx_type = std::is_same_v<T, bool>     ? ptx::Type::pred
                               : std::is_same_v<T, float>  ? ptx::Type::f32
                               : std::is_same_v<T, double> ? ptx::Type::f64
                               : sizeof(T) == 8            ? ptx::Type::b64
                                                           : ptx::Type::b32;

template <class Function, class Signature = decltype(&Function::operator())>
struct Lanewise;

template <class Function, class Result, class... Arguments>
struct Lanewise<Function, Result (Function::*)(Arguments...) const> {
  static void bind(Decoder& decoder, std::initializer_list<uint64_t> constants) {
    constexpr std::array sources{ptx_type<Arguments>...};
    decoder.bind(ptx_type<Result>, sources, constants);
  }

  template <class Use, size_t... index>
  static void with_sources(const Context& context, const Op& op, Use use,
                           std::index_sequence<index...> /*indices*/) {
    use(Source<Arguments>(context, op.source[index])...);
  }

  static void on_all(Context& context, const Op& op, LaneMask lanes) {
    Results<Result> results;
    with_sources(
        context, op,
        [&](const Source<Arguments>... sources) {
          for (int lane = 0; lane < warp_size; ++lane)
            results.set(lane, Function()(sources[lane]...));
        },
        std::index_sequence_for<Arguments...>());
    results.store(context, op.destination[0], lanes);
  }

  static void on_active(Context& context, const Op& op, LaneMask lanes) {
    Results<Result> results{};
    with_sources(
        context, op,
        [&](const Source<Arguments>... sources) {
          for (const int lane : EachLane(lanes)) results.set(lane, Function()(sources[lane]...));
        },
        std::index_sequence_for<Arguments...>());
    results.store(context, op.destination[0], lanes);
  }
};

template <Handler handler>
WARPSCOPE_WIDE void with_wide_vectors(Context& context, const Op& op, LaneMask lanes) {
  handler(context, op, lanes);
}

/// The build of `handler` that suits this CPU.
template <Handler handler>
Handler fastest(const Decoder& decoder) {
  return decoder.wide_vectors() ? with_wide_vectors<handler> : handler;
}

/// Sets the handler for a cheap function, which is also called for inactive lanes, with whatever
/// they hold. The function's parameters are the instruction's source operands, then `constants`.
template <class Function>
void vectorised(Decoder& decoder, Function /*function*/,
                std::initializer_list<uint64_t> constants = {}) {
  Lanewise<Function>::bind(decoder, constants);
  decoder.op().run = fastest<Lanewise<Function>::on_all>(decoder);
}

/// Sets the handler for a rare or costly function, which is called only for active lanes.
template <class Function>
void per_lane(Decoder& decoder, Function /*function*/,
              std::initializer_list<uint64_t> constants = {}) {
  Lanewise<Function>::bind(decoder, constants);
  decoder.op().run = Lanewise<Function>::on_active;
}

/// Calls `use(T())` with uint32_t or uint64_t, for operations whose low bits do not depend on
/// the sign or the high bits.
template <class Use>
void with_word(ptx::Type type, Use use) {
  bytes_of(type) == 8 ? use(uint64_t{}) : use(uint32_t{});
}

/// Calls `use(T())` with the C++ type for an integer type of 16 bits or more.
template <class Use>
void with_integer(ptx::Type type, Use use) {
  if (is_float(type) || bytes_of(type) < 2) throw Unsupported();
  if (bytes_of(type) == 2) return is_signed(type) ? use(int16_t{}) : use(uint16_t{});
  if (bytes_of(type) == 4) return is_signed(type) ? use(int32_t{}) : use(uint32_t{});
  is_signed(type) ? use(int64_t{}) : use(uint64_t{});
}

template <class Use>
void with_real(ptx::Type type, Use use) {
  if (type != ptx::Type::f32 && type != ptx::Type::f64) throw Unsupported();
  type == ptx::Type::f32 ? use(float{}) : use(double{});
}

}  // namespace warpscope::sim
