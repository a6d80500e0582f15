#pragma once

#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/solver/dense_laplacian.hpp"
#include "numerics/solver/multigrid_level.hpp"
#include "numerics/solver/preconditioner.hpp"

namespace porograph {

/// Aggregation multigrid in single precision, with symmetric Gauss-Seidel smoothing. Coarse levels
/// take two steps of conjugate gradients (the K-cycle of Notay and Vassilevski, 2008).
class Multigrid final : public Preconditioner {
 public:
  void rebuild(const PressureSystem& system, std::span<const Index> floating_roots) override;
  void update(const PressureSystem& system, std::span<const Index> floating_roots) override;
  void apply(std::span<const double> residual, std::span<double> correction) override;

 private:
  struct Stage {
    explicit Stage(MultigridLevel laid_out);
    MultigridLevel level;
    bool accelerated = false;
    LargeVector<float> rhs, solution, halfway, second_solution;
  };

  /// All of a cycle that follows its forward sweep.
  void finish_cycle(std::size_t depth, float* halfway, float* solution);
  /// From the stage's `rhs` to its `solution`; returns the factor to scale that by.
  float solve_stage(std::size_t depth);
  void solve_coarsest(const float* rhs, float* solution);

  std::vector<Stage> stages_;
  double unit_ = 1.0;  ///< Of conductance, which keeps single precision in range.

  std::vector<Edge> coarsest_edges_;
  DenseLaplacian coarsest_;
};

}  // namespace porograph
