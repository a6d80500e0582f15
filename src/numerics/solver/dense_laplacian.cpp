#include "numerics/solver/dense_laplacian.hpp"

#include <algorithm>
#include <numeric>

namespace porograph {

// Each pivot is summed from the ties that are left, so none is lost to cancellation. Row i holds
// the share of node i's right-hand side that each later node takes, and 1 / pivot on the diagonal.
void DenseLaplacian::factor(std::span<const Edge> edges, std::span<const float> weight,
                            std::span<const Index> row_of_node, std::span<const float> anchor) {
  const std::size_t size = row_of_node.size();
  std::vector<double>& held = work_;
  held.resize(size);
  for (std::size_t node = 0; node < size; ++node) held[node] = anchor[row_of_node[node]];
  factor_.assign(size * size, 0.0);
  for (std::size_t e = 0; e < edges.size(); ++e) {
    const auto [low, high] = std::minmax(edges[e].from, edges[e].to);
    if (row_of_node[low] == 0 || row_of_node[high] == 0) continue;
    factor_[low * size + high] += weight[e];
  }
  for (std::size_t i = 0; i < size; ++i) {
    double* row = &factor_[i * size];
    const double pivot = std::accumulate(row + i + 1, row + size, held[i]);
    row[i] = pivot > 0.0 ? 1.0 / pivot : 0.0;
    for (std::size_t j = i + 1; j < size; ++j) {
      if (row[j] == 0.0) continue;
      row[j] *= row[i];
      held[j] += row[j] * held[i];
      for (std::size_t k = j + 1; k < size; ++k) factor_[j * size + k] += row[j] * row[k];
    }
  }
}

void DenseLaplacian::solve(std::span<const Index> row_of_node, float* values) {
  const std::size_t size = row_of_node.size();
  std::vector<double>& x = work_;
  for (std::size_t node = 0; node < size; ++node) x[node] = values[row_of_node[node]];
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i + 1; j < size; ++j) x[j] += factor_[i * size + j] * x[i];
  }
  for (std::size_t i = size; i-- > 0;) {
    const double* row = &factor_[i * size];
    double sum = row[i] * x[i];
#pragma omp simd reduction(+ : sum)
    for (std::size_t j = i + 1; j < size; ++j) sum += row[j] * x[j];
    x[i] = sum;
    values[row_of_node[i]] = static_cast<float>(sum);
  }
}

}  // namespace porograph
