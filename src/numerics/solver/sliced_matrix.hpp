#pragma once

#include <span>
#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"

namespace porograph {

/// A sparse matrix in single precision, stored in slices of eight rows that are padded to one
/// length and interleaved, so that a slice is one SIMD loop (Kreutzer and others, 2014).
class SlicedMatrix {
 public:
  static constexpr Index lanes = 8;

  SlicedMatrix() = default;
  /// With room for `row_length[i]` entries in row i; the row count is a multiple of `lanes`. Until
  /// it is set, an entry is in column 0 and has the source `padding`, whose value must be zero.
  SlicedMatrix(std::span<const Index> row_length, Index padding);

  Index slice_count() const { return static_cast<Index>(start_.size()) - 1; }

  /// Places a row's entry, and says where `load` will find its value.
  void set(Index row, Index entry, Index column, Index source) {
    const std::size_t at = std::size_t{lanes} * (start_[row / lanes] + entry) + row % lanes;
    column_[at] = column;
    source_[at] = source;
  }

  /// Takes the values of the slices from `begin` to `end`, and adds each row's to `row_sum`.
  void load(const float* values, float* row_sum, Index begin, Index end);

  /// y = base + M x, or without `base` if that is null, on those slices. y may be x if no
  /// row of them is a column of them.
  void multiply(const float* x, const float* base, float* y, Index begin, Index end) const;
  /// Multiplies each row of those slices by its factor.
  void scale_rows(const float* factor, Index begin, Index end);

 private:
  LargeVector<Index> start_{0};
  LargeVector<Index> column_;
  LargeVector<Index> source_;
  LargeVector<float> value_;
};

}  // namespace porograph
