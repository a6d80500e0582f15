#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/aggregation.hpp"
#include "numerics/graph/graph.hpp"

namespace porograph {

/// The next level of a multigrid hierarchy. Replaces `anchor`, each node's conductance to fixed
/// pressures and infinite on fixed nodes, by that of the groups.
inline Coarsening coarser_level(const Adjacency& adjacency, std::span<const Edge> edges,
                                std::span<const double> weight, LargeVector<double>& anchor) {
  Coarsening next = aggregate(adjacency, edges, weight, 2, anchor);
  if (next.group_count > 0.9 * adjacency.node_count()) {
    next = aggregate(adjacency, edges, weight, 1, anchor, Pairing::forced);
  }
  anchor = next.sum_over_groups(anchor);
  for (std::size_t e = 0; e < edges.size(); ++e) {
    const auto [low, high] = std::minmax(next.group[edges[e].from], next.group[edges[e].to]);
    if (low == no_index && high != no_index) anchor[high] += weight[e];
  }
  return next;
}

}  // namespace porograph
