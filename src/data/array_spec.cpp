#include "data/array_spec.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>

#include "base/dim3.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "data/face_factors.h"
#include "platform/system.h"

namespace warpscope {
namespace {

uint64_t bits_at(uint64_t seed, uint64_t index) { return random_bits((seed << 48) + index); }

/// Returns a value from -1 to 1. It is a multiple of 2^-23, so a float represents it exactly.
float random_real(uint64_t bits) {
  return static_cast<float>(static_cast<int32_t>(bits >> 40)) * 0x1p-23F - 1;
}

double disc_at(double x, double y) {
  constexpr std::array<std::array<double, 4>, 3> discs{
      {{0.3, 0.35, 0.18, 100}, {0.72, 0.62, 0.14, 70}, {0.35, 0.8, 0.07, 100}}};
  for (const auto& [centre_x, centre_y, radius, heat] : discs) {
    if (std::hypot(x - centre_x, y - centre_y) < radius) return heat;
  }
  return 20;
}

}  // namespace

double ArraySpec::value_at(uint64_t index) const {
  switch (fill) {
    case Fill::zeros:
      return 0;
    case Fill::ones:
      return 1;
    case Fill::iota:
      return static_cast<double>(index);
    case Fill::random:
      return is_real(type) ? random_real(bits_at(seed, index))
                           : static_cast<double>(bits_at(seed, index) % 100);
    case Fill::small_integers:
      return static_cast<double>(bits_at(seed, index) % 5);
    case Fill::unset:
      return NAN;
    case Fill::given:
      return data->at(index);
    case Fill::face_factor:
      return FaceFactorRow(shape, index / shape[1]).at(index % shape[1]);
    case Fill::face_basis:
      return face_basis_at(shape, {index / shape[1], index % shape[1]});
    case Fill::discs:
    case Fill::picture:
      break;
  }
  const uint64_t columns = columns_of(shape);
  const uint64_t row = index / columns;
  const double x = (static_cast<double>(index % columns) + 0.5) / static_cast<double>(columns);
  const double y = (static_cast<double>(row) + 0.5) / static_cast<double>(rows_of(shape));
  if (fill == Fill::discs) return disc_at(x, y);
  return data->at(static_cast<uint64_t>(y * data->rows()) * data->columns() +
                  static_cast<uint64_t>(x * data->columns()));
}

void ArraySpec::generate(uint64_t offset, std::span<uint8_t> out) const {
  if (fill == Fill::given) {
    std::ranges::copy(data->bytes().subspan(offset, out.size()), out.begin());
  } else if (fill == Fill::zeros || fill == Fill::unset) {
    std::ranges::fill(out, fill == Fill::zeros ? 0 : unset_byte);
  } else if (fill == Fill::random && type == ElementType::f32 && (offset | out.size()) % 4 == 0) {
    for (size_t at = 0; at < out.size(); at += 4) {
      const float value = random_real(bits_at(seed, (offset + at) / 4));
      std::memcpy(&out[at], &value, 4);
    }
  } else {
    const uint64_t size = bytes_of(type);
    std::array<uint8_t, 8> element{};
    std::optional<FaceFactorRow> face;
    for (uint64_t index = offset / size, skip = offset % size; !out.empty(); ++index, skip = 0) {
      // An integer iota wraps around, as a counter of that type would.
      if (fill == Fill::iota && !is_real(type)) {
        std::memcpy(element.data(), &index, sizeof index);
      } else if (fill == Fill::face_factor) {
        if (!face || index % shape[1] == 0) face.emplace(shape, index / shape[1]);
        encode_element(type, face->at(index % shape[1]), element.data());
      } else {
        encode_element(type, value_at(index), element.data());
      }
      const size_t count = std::min<size_t>(size - skip, out.size());
      std::memcpy(out.data(), &element[skip], count);
      out = out.subspan(count);
    }
  }
}

Array ArraySpec::make(const std::stop_token& stop) const {
  constexpr uint64_t piece = 1 << 20;
  Array array(type, shape);
  parallel_for(ceil_div(bytes(), piece), core_count(), [&](uint64_t index, int) {
    check_cancelled(stop);
    const uint64_t offset = index * piece;
    generate(offset, array.bytes().subspan(offset, std::min(piece, bytes() - offset)));
  });
  return array;
}

bool ArraySpec::operator==(const ArraySpec& other) const {
  return type == other.type && shape == other.shape && fill == other.fill && seed == other.seed &&
         remark == other.remark &&
         (data == other.data || (data && other.data && data->shape() == other.data->shape() &&
                                 data->hash() == other.data->hash()));
}

ArraySpec spec_of(Array array) {
  auto data = std::make_shared<const Array>(std::move(array));
  return {data->type(), data->shape(), Fill::given, 0, data};
}

}  // namespace warpscope
