#pragma once

#include <array>
#include <span>
#include <vector>

#include "learning/networks/learned_hierarchy.hpp"
#include "numerics/solver/dense_laplacian.hpp"
#include "numerics/solver/multigrid_level.hpp"

namespace porograph {

/// What a network chooses for one level.
struct LevelWeights {
  static constexpr std::size_t sweeps = 2;

  /// For each sweep and node, between 0 and 2. A node with no later neighbour takes 1.
  std::array<std::vector<float>, sweeps> relaxation;
  /// Interpolation P: each node takes `own` of its own group, and some take `share` of another.
  std::vector<float> own;
  std::span<const Index> node, group;  ///< `no_index` is the group of fixed pressures.
  std::vector<float> share;
  /// Above zero. They multiply the sums that make the next level's edges and anchors.
  std::vector<float> edge_factor, anchor_factor;
};

/// A V-cycle with those weights. With S for the error that the forward sweeps leave, and S* for
/// its adjoint in A, which the backward ones leave, each level is
///
///     B = (I - S* S) A^-1  +  S* P B_coarse P' (S*)'
///
/// Relaxation below 2 makes S a contraction, and each coarse matrix is a graph's, with positive
/// weights. So B is symmetric positive definite for any weights in range, however old they are.
class LearnedCycle {
 public:
  /// Lays out the rows of the finest level.
  explicit LearnedCycle(const Hierarchy& hierarchy);
  /// Takes the hierarchy's next level, with the weights of the one before it.
  void add_level(const Hierarchy& hierarchy, const LevelWeights& weights);

  /// The order of a level's sweep; 0 for a fixed node.
  std::span<const Index> row_of_node(std::size_t depth) const { return levels_[depth].row_of_node; }
  /// How many cycles a level runs each time that it is reached: 1 or 3.
  int visits(std::size_t depth) const;

  /// As in Preconditioner.
  void update(const PressureSystem& system, std::span<const Index> floating_roots);
  void apply(std::span<const double> residual, std::span<double> correction);

 private:
  class Level : public MultigridLevel {
   public:
    Level(const Hierarchy::Level& graph, std::span<const Index> fixed);

    void set_weights(const Hierarchy::Level& graph, const LevelWeights& weights,
                     const Level& coarse);
    /// After `load`: fills the next level's weights and anchors.
    void pass_down(Level& coarse);
    void sweep_down(Level& coarse);
    void sweep_up(const Level& coarse);
    /// Around several cycles, each on the residual of those before it.
    void keep_and_take_residual();
    void add_kept();

    std::vector<float> values;  ///< The right-hand side on the way down, and then the solution.

   private:
    void set_interpolation(const Hierarchy::Level& graph, const LevelWeights& weights,
                           const Level& coarse);
    /// sum = rhs + (L + U) x on those slices.
    void gather_neighbours(const float* x, float* sum, Index begin, Index end) const;

    SlicedMatrix interpolation_;
    std::vector<std::vector<float>> relaxation_;
    std::vector<float> edge_factor_, anchor_factor_;
    std::vector<float> rhs_, kept_;
  };

  void cycle(std::size_t depth);

  double unit_;
  std::vector<Level> levels_;
  std::vector<Edge> coarsest_edges_;
  DenseLaplacian coarsest_;
};

}  // namespace porograph
