#pragma once

#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/aggregation.hpp"
#include "numerics/graph/pressure_system.hpp"
#include "numerics/solver/sliced_matrix.hpp"

namespace porograph {

/// One level's matrix D (I - L - U), with its rows sorted by colour. No edge joins two rows of a
/// colour, so Gauss-Seidel takes a whole colour at once, on vector units and threads. Right-hand
/// sides are divided by D, which keeps single precision in range.
class MultigridLevel {
 public:
  /// Lays out the rows for a graph; `excluded` nodes get none.
  MultigridLevel(const Adjacency& adjacency, std::span<const Edge> edges,
                 std::span<const Index> excluded);

  Index row_count() const { return static_cast<Index>(node_of_row.size()); }

  /// Links the level, whose graph has `edges`, to the next, made of the groups of `coarsening`.
  void connect(std::span<const Edge> edges, const Coarsening& coarsening,
               const MultigridLevel& coarse);
  /// Fills `weight` and `anchor` from the system that this is the finest level of, in a `unit` of
  /// conductance.
  void take_system(const PressureSystem& system, std::span<const Index> floating_roots,
                   double unit);
  /// Sums `weight` and `anchor` into the next level's.
  void sum_into(MultigridLevel& coarse) const;
  /// Fills the matrix from `weight` and `anchor`.
  void load();
  /// Writes `scale` times each node's row.
  void spread(const float* by_row, double scale, std::span<double> by_node) const;
  /// Loads the next level, and fills the restriction to it.
  void load_coarse(MultigridLevel& coarse);

  /// From a zero guess: solves (I - L) x = rhs.
  void sweep_forwards(const float* rhs);
  /// Restricts that x's residual, U x.
  void restrict_residual(float* coarse_rhs);
  /// Takes e as `scale` times the coarse solution, and sweeps backwards: (I - U) y = t = x + L e.
  /// `t` may be `y` if it is not wanted.
  void ascend(const float* coarse_solution, float scale, float* t, float* y);

  /// Inner products of a cycle's y, weighted by D.
  struct Products {
    double slope = 0.0;      ///< With the cycle's right-hand side.
    double curvature = 0.0;  ///< With (I - L - U) y.
    double other = 0.0;
    Products operator+(const Products& b) const {
      return {slope + b.slope, curvature + b.curvature, other + b.other};
    }
  };
  /// Straight after `ascend`. It needs no pass over the matrix (Eisenstat, 1981), nor does the
  /// next.
  Products products(const float* t, const float* y, const float* other);
  /// Straight after `products`: `sweep_forwards` on the residual that a step of `length` y leaves.
  void sweep_remainder(const float* rhs, float length);

  /// An edge that ties a row to a fixed pressure.
  struct Leak {
    Index edge;
    Index row;
  };

  LargeVector<Index> node_of_row;  ///< `no_index` in the rows that pad a colour.
  LargeVector<Index> row_of_node;  ///< Row 0, which stays zero, for excluded nodes.

  LargeVector<float> weight;    ///< For each edge, and then some zeros.
  LargeVector<float> anchor;    ///< For each row: its conductance to fixed pressures.
  LargeVector<float> diagonal;  ///< For each row.
  LargeVector<float> inverse_diagonal;
  std::vector<Leak> leaks;  ///< To excluded nodes; they count in `anchor`.

 protected:
  std::vector<Index> colour_start_;  ///< In slices.
  SlicedMatrix lower_, upper_, restriction_;
  LargeVector<char> has_upper_;     ///< For each row; the others have no residual to restrict.
  Index upper_rows_ = 0;            ///< No row from here on has an upper part.
  LargeVector<Index> coarse_row_;   ///< For each row; 0 if it has none.
  LargeVector<Index> coarse_edge_;  ///< For each edge; a spare one if it has none.
  std::vector<Leak> coarse_leaks_;  ///< To nodes that have no group, from coarse rows.
  LargeVector<float> smoothed_, correction_;
};

}  // namespace porograph
