#pragma once

#include <span>
#include <vector>

#include "engine/reservoir_step.hpp"

namespace porograph {

/// A numbering of nodes and edges that depends only on where the cells lie. Aggregation and
/// Gauss-Seidel go by numbers, so the transfer network works in this one.
class StandardOrder {
 public:
  StandardOrder(const Grid& grid, const Graph& graph);

  /// The equation for what `base`, whose fixed nodes are at their values, lacks: its source is the
  /// residual, and it has no drive or datum.
  PressureSystem correction_system(const PressureSystem& system,
                                   std::span<const double> base) const;

  /// pressure += correction, from this order to the caller's.
  void add(std::span<const double> correction, std::span<double> pressure) const;

 private:
  std::shared_ptr<const Graph> graph_;
  std::vector<Index> place_;  ///< Of each of the caller's nodes.
  std::vector<Index> edge_;   ///< The caller's, for each of these.
};

}  // namespace porograph
