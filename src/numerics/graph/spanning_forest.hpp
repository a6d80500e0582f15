#pragma once

#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/graph.hpp"

namespace porograph {

/// A tree for each compartment, listed by place: roots first, every node after its parent.
/// The trunks come before the boughs. A bough's parents are in it or in the trunks, and no other
/// bough has the same, so boughs can be worked on at once. Each is compact enough for the cache.
struct SpanningForest {
  Index root_count = 0;
  LargeVector<Index> node;
  LargeVector<Index> parent;  ///< A place; roots are their own.
  LargeVector<Index> edge;    ///< To the parent; complemented (~) if it points from the parent.
  LargeVector<Index> place;   ///< For each node of the graph; `no_index` if it is left out.

  /// The first place of each bough, and then the size.
  std::vector<Index> boughs;

  Index size() const { return static_cast<Index>(node.size()); }

  /// Adds up `task(begin, end)` over runs of places, each before those that hold its parents.
  double from_leaves(FunctionRef<double(Index, Index)> task) const;
  /// The same, each after those.
  double from_roots(FunctionRef<double(Index, Index)> task) const;
};

/// The forest of greatest weight, to within a few percent on each edge, on the edges of positive
/// weight and without the nodes `left_out`.
SpanningForest maximum_spanning_forest(const Graph& graph, std::span<const double> weight,
                                       std::span<const Index> left_out);

}  // namespace porograph
