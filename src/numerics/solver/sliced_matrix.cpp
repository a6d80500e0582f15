#include "numerics/solver/sliced_matrix.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/lanes.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

constexpr std::size_t lanes = lane_count;

const LaneView& lanes_at(const float* values, std::size_t slice) {
  return *reinterpret_cast<const LaneView*>(values + lanes * slice);
}
LaneView& lanes_at(float* values, std::size_t slice) {
  return *reinterpret_cast<LaneView*>(values + lanes * slice);
}

/// Loads are what limits a product, so the indices are read two at a time.
Lanes look_up(const float* values, const Index* indices) {
  std::array<std::uint64_t, lanes / 2> pairs;
  for (std::size_t at = 0; at < pairs.size(); ++at)
    pairs[at] = load<std::uint64_t>(indices + 2 * at);
  return gather([&](int lane) {
    return values[static_cast<std::uint32_t>(pairs[lane / 2] >> 32 * (lane % 2))];
  });
}

POROGRAPH_KERNEL void load_kernel(const Index* start, const Index* source, const float* values,
                                  float* entries, float* row_sum, Index begin, Index end) {
  for (Index slice = begin; slice < end; ++slice) {
    Lanes sum = lanes_at(row_sum, slice);
    for (Index k = start[slice]; k < start[slice + 1]; ++k) {
      const Lanes value = look_up(values, source + lanes * k);
      lanes_at(entries, k) = value;
      sum += value;
    }
    lanes_at(row_sum, slice) = sum;
  }
}

POROGRAPH_KERNEL void scale_kernel(const Index* start, const float* factor, float* entries,
                                   Index begin, Index end) {
  for (Index slice = begin; slice < end; ++slice) {
    const Lanes scale = lanes_at(factor, slice);
    for (Index k = start[slice]; k < start[slice + 1]; ++k) lanes_at(entries, k) *= scale;
  }
}

POROGRAPH_KERNEL void multiply_kernel(const Index* start, const Index* column, const float* entries,
                                      const float* x, const float* base, float* y, Index begin,
                                      Index end) {
  for (Index slice = begin; slice < end; ++slice) {
    Lanes sum = base != nullptr ? lanes_at(base, slice) : Lanes{};
    for (Index k = start[slice]; k < start[slice + 1]; ++k) {
      const Lanes value = look_up(x, column + lanes * k);
      sum += lanes_at(entries, k) * value;
    }
    lanes_at(y, slice) = sum;
  }
}

}  // namespace

SlicedMatrix::SlicedMatrix(std::span<const Index> row_length, Index padding) {
  start_.reserve(row_length.size() / lanes + 1);
  for (std::size_t row = 0; row < row_length.size(); row += lanes) {
    start_.push_back(start_.back() + std::ranges::max(row_length.subspan(row, lanes)));
  }
  const std::size_t size = std::size_t{lanes} * start_.back();
  column_.resize(size);
  source_.resize(size, padding);
  value_.resize(size);
}

void SlicedMatrix::load(const float* values, float* row_sum, Index begin, Index end) {
  load_kernel(start_.data(), source_.data(), values, value_.data(), row_sum, begin, end);
}

void SlicedMatrix::scale_rows(const float* factor, Index begin, Index end) {
  scale_kernel(start_.data(), factor, value_.data(), begin, end);
}

void SlicedMatrix::multiply(const float* x, const float* base, float* y, Index begin,
                            Index end) const {
  multiply_kernel(start_.data(), column_.data(), value_.data(), x, base, y, begin, end);
}

}  // namespace porograph
