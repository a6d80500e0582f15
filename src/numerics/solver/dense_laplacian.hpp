#pragma once

#include <span>
#include <vector>

#include "core/index.hpp"

namespace porograph {

/// The exact solver of a multigrid's coarsest level: a dense L D L'. Vectors are by row, and a node
/// in row 0 is left out.
class DenseLaplacian {
 public:
  void factor(std::span<const Edge> edges, std::span<const float> weight,
              std::span<const Index> row_of_node, std::span<const float> anchor);
  /// Turns a right-hand side into the solution.
  void solve(std::span<const Index> row_of_node, float* values);

 private:
  std::vector<double> factor_;  ///< By node.
  std::vector<double> work_;
};

}  // namespace porograph
