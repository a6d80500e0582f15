#pragma once

#include <array>
#include <cstdint>
#include <cstring>

// Eight values at once, in the compiler's own vector types. Inside a POROGRAPH_KERNEL they are one
// AVX2 register, or two of SSE2. Comparisons give a Mask, which `? :` selects by.
// A type that holds them on the heap needs alignas(sizeof(Lanes)).
namespace porograph {

inline constexpr int lane_count = 8;
using Lanes = float __attribute__((vector_size(lane_count * sizeof(float))));
using Mask = std::int32_t __attribute__((vector_size(sizeof(Lanes))));
using Quad = float __attribute__((vector_size(4 * sizeof(float))));

using DoubleQuad = double __attribute__((vector_size(4 * sizeof(double)), may_alias));
/// For pointers into any array of floats.
using LaneView = float __attribute__((vector_size(sizeof(Lanes)), aligned(4), may_alias));

template <class Vector>
Vector load(const void* from) {
  Vector value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
template <class Vector>
void store(void* to, Vector value) {
  std::memcpy(to, &value, sizeof value);
}

inline Lanes max(Lanes a, Lanes b) {
  return a > b ? a : b;
}
inline Lanes min(Lanes a, Lanes b) {
  return a < b ? a : b;
}
inline Lanes abs(Lanes a) {
  return reinterpret_cast<Lanes>(reinterpret_cast<Mask>(a) & INT32_MAX);
}
inline Lanes all_lanes(float value) {
  return value - Lanes{};
}
inline Lanes positive_part(Lanes a) {
  return max(a, Lanes{});
}
inline Lanes unit_clamp(Lanes a) {
  return min(positive_part(a), all_lanes(1.0F));
}

inline bool any(Mask mask) {
  using Half = std::int64_t __attribute__((vector_size(sizeof(Quad))));
  const auto half = reinterpret_cast<Half>(__builtin_shufflevector(mask, mask, 0, 1, 2, 3) |
                                           __builtin_shufflevector(mask, mask, 4, 5, 6, 7));
  return (half[0] | half[1]) != 0;
}

/// `value(0)` to `value(7)`. Plain loads are as fast as the gather instruction at its best, and
/// much faster at its worst.
template <class Value>
Lanes gather(const Value& value) {
  return Lanes{value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)};
}

/// The same for values in double precision, which are rounded four at a time.
template <class Value>
Lanes gather_rounded(const Value& value) {
  const Quad low =
      __builtin_convertvector((DoubleQuad{value(0), value(1), value(2), value(3)}), Quad);
  const Quad high =
      __builtin_convertvector((DoubleQuad{value(4), value(5), value(6), value(7)}), Quad);
  return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
}

inline double sum(Lanes values) {
  double total = 0.0;
  for (int lane = 0; lane < lane_count; ++lane) total += values[lane];
  return total;
}

/// Transposes the two 4 by 4 blocks that four vectors hold side by side.
inline std::array<Lanes, 4> transposed(const std::array<Lanes, 4>& rows) {
  const Lanes a = __builtin_shufflevector(rows[0], rows[1], 0, 8, 1, 9, 4, 12, 5, 13);
  const Lanes b = __builtin_shufflevector(rows[0], rows[1], 2, 10, 3, 11, 6, 14, 7, 15);
  const Lanes c = __builtin_shufflevector(rows[2], rows[3], 0, 8, 1, 9, 4, 12, 5, 13);
  const Lanes d = __builtin_shufflevector(rows[2], rows[3], 2, 10, 3, 11, 6, 14, 7, 15);
  return {__builtin_shufflevector(a, c, 0, 1, 8, 9, 4, 5, 12, 13),
          __builtin_shufflevector(a, c, 2, 3, 10, 11, 6, 7, 14, 15),
          __builtin_shufflevector(b, d, 0, 1, 8, 9, 4, 5, 12, 13),
          __builtin_shufflevector(b, d, 2, 3, 10, 11, 6, 7, 14, 15)};
}

/// Reads four floats at `address(lane)` for each lane, and returns them field by field.
template <class Address>
std::array<Lanes, 4> gather_fields(const Address& address) {
  const auto row = [&](int lane) {
    return __builtin_shufflevector(load<Quad>(address(lane)), load<Quad>(address(lane + 4)), 0, 1,
                                   2, 3, 4, 5, 6, 7);
  };
  return transposed({row(0), row(1), row(2), row(3)});
}

/// The reverse: calls `take(lane, quad)` with each lane's four fields.
template <class Take>
void scatter_fields(const std::array<Lanes, 4>& fields, const Take& take) {
  const std::array<Lanes, 4> rows = transposed(fields);
#pragma GCC unroll 4
  for (int lane = 0; lane < 4; ++lane) {
    take(lane, Quad(__builtin_shufflevector(rows[lane], rows[lane], 0, 1, 2, 3)));
    take(lane + 4, Quad(__builtin_shufflevector(rows[lane], rows[lane], 4, 5, 6, 7)));
  }
}

}  // namespace porograph
