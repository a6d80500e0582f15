#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <vector>

#include "core/index.hpp"

namespace porograph::nn {

/// Rows are padded with zeros to whole vectors of 8, so that no kernel needs a remainder loop.
constexpr Index padded(Index width) {
  return (width + 7) / 8 * 8;
}

template <class Item>
struct CacheAligned {
  using value_type = Item;
  static constexpr std::align_val_t line{64};

  CacheAligned() = default;
  template <class Other>
  CacheAligned(const CacheAligned<Other>& /*other*/) {}
  Item* allocate(std::size_t count) {
    return static_cast<Item*>(operator new(count * sizeof(Item), line));
  }
  void deallocate(Item* items, std::size_t /*count*/) { operator delete(items, line); }
  bool operator==(const CacheAligned&) const = default;
};
using Floats = std::vector<float, CacheAligned<float>>;

/// Borrowed rows of a padded matrix. The padding must stay zero.
struct View {
  float* data = nullptr;
  Index rows = 0;
  Index width = 0;

  explicit operator bool() const { return data != nullptr; }
  std::ptrdiff_t stride() const { return padded(width); }
  std::ptrdiff_t size() const { return rows * stride(); }
  float* row(Index at) const { return data + at * stride(); }
  float& operator()(Index at, Index column = 0) const { return row(at)[column]; }
};

class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index width)
      : values_(static_cast<std::size_t>(rows) * padded(width)), rows_(rows), width_(width) {}

  Index rows() const { return rows_; }
  Index width() const { return width_; }
  const float* data() const { return values_.data(); }
  float& operator()(Index row, Index column = 0) { return values_[offset(row) + column]; }
  float operator()(Index row, Index column = 0) const { return values_[offset(row) + column]; }
  /// Row after row, without the padding.
  std::vector<float> packed() const;

 private:
  std::size_t offset(Index row) const { return static_cast<std::size_t>(row) * padded(width_); }

  Floats values_;
  Index rows_ = 0;
  Index width_ = 0;
};

/// A constant sparse matrix, by rows: gathers, segment sums and means, restriction, interpolation.
struct SparseRows {
  struct Entry {
    Index column;
    float weight;
  };
  std::vector<Index> first{0};  ///< Where each row's entries begin, and where the last row's end.
  std::vector<Entry> entries;

  Index rows() const { return static_cast<Index>(first.size()) - 1; }
  void end_row() { first.push_back(static_cast<Index>(entries.size())); }

  /// Row i picks row `index[i]`, or nothing for `no_index`.
  static SparseRows gather(std::span<const Index> index);
  /// Row g adds up the rows in group g; `no_index` is in no group.
  static SparseRows segment_sum(std::span<const Index> group, Index group_count);
  static SparseRows segment_mean(std::span<const Index> group, Index group_count);
};

}  // namespace porograph::nn
