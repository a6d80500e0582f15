#include "learning/nn/matrix.hpp"

#include "numerics/graph/buckets.hpp"

namespace porograph::nn {

std::vector<float> Matrix::packed() const {
  std::vector<float> values;
  values.reserve(static_cast<std::size_t>(rows_) * width_);
  for (Index row = 0; row < rows_; ++row) {
    values.insert(values.end(), data() + offset(row), data() + offset(row) + width_);
  }
  return values;
}

SparseRows SparseRows::gather(std::span<const Index> index) {
  SparseRows matrix;
  for (const Index column : index) {
    if (column != no_index) matrix.entries.push_back({column, 1.0F});
    matrix.end_row();
  }
  return matrix;
}

SparseRows SparseRows::segment_sum(std::span<const Index> group, Index group_count) {
  SparseRows matrix;
  const Buckets members(group, group_count);
  for (Index row = 0; row < group_count; ++row) {
    for (const Index member : members[row]) matrix.entries.push_back({member, 1.0F});
    matrix.end_row();
  }
  return matrix;
}

SparseRows SparseRows::segment_mean(std::span<const Index> group, Index group_count) {
  SparseRows matrix = segment_sum(group, group_count);
  for (Entry& entry : matrix.entries) {
    const Index row = group[entry.column];
    entry.weight /= static_cast<float>(matrix.first[row + 1] - matrix.first[row]);
  }
  return matrix;
}

}  // namespace porograph::nn
