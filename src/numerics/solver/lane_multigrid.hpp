#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// The K-cycle of `Multigrid` for eight residuals at once. Vector units run across the residuals
/// rather than across the rows, so nothing is gathered and the matrix is read once for all eight.
/// Every compartment must have a fixed node. Several threads may apply it, each with its own
/// `Work`.
class LaneMultigrid {
 public:
  static constexpr std::size_t width = 8;
  /// One node's value of each.
  struct alignas(32) Row : std::array<float, width> {};

  /// A matrix D (I - L - U). Residuals are divided by D, which keeps single precision in range.
  struct Level {
    struct Entry {
      Index column;
      float weight;
    };
    LargeVector<Index> first;  ///< Row i has L from 2i, and U from 2i + 1.
    LargeVector<Entry> entries;
    LargeVector<double> diagonal;  ///< Zero for a fixed node.
    LargeVector<float> leak;       ///< The share of the diagonal that goes to fixed pressures.
    LargeVector<Index> group;      ///< On the next level, whose spare last row stands for none.
    LargeVector<float> mass;       ///< The diagonal over that of the group.
    bool accelerated = false;

    Index size() const { return static_cast<Index>(diagonal.size()); }
  };
  struct Vectors {
    LargeVector<Row> rhs, solution, image, second;
  };
  using Work = std::vector<Vectors>;

  explicit LaneMultigrid(const PressureSystem& system);

  std::span<const double> diagonal() const { return levels_.front().diagonal; }
  Work make_work() const;
  /// From the first `rhs` of `work`, a residual over the diagonal, to the first `solution`.
  void apply(Work& work) const { cycle(work, 0, work[0].solution); }

 private:
  void cycle(Work& work, std::size_t depth, std::span<Row> solution) const;
  void solve_level(Work& work, std::size_t depth) const;

  std::vector<Level> levels_;
};

}  // namespace porograph
