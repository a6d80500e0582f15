#pragma once

#include <span>
#include <vector>

#include "numerics/graph/buckets.hpp"
#include "numerics/graph/graph.hpp"
#include "transport/dissection.hpp"

namespace porograph {

/// For each node, its level in its piece: one past those of all its neighbours there that come
/// before it along the flux.
LargeVector<Index> flow_levels(const Graph& graph, const Dissection& dissection,
                               std::span<const double> flux);

/// An order of the nodes: piece by piece, and within a piece level by level. A
/// node's number in it is its place. No two nodes of a level are neighbours, so they can be solved
/// at once.
struct SweepOrder {
  /// An edge as one of its nodes sees it. Links are the edges, in the order of their earlier nodes.
  struct Face {
    Index neighbour;
    Index link;
  };
  /// A place's links to later places, and its faces to earlier ones, run up to the next place's.
  struct Visit {
    Index first_link;
    Index first_earlier;
  };

  SweepOrder() = default;
  /// The faces that are `sloping` come first at each node, which keeps batches alike.
  SweepOrder(const Graph& graph, const Dissection& dissection, std::span<const Index> level,
             std::span<const char> sloping);

  Index size() const { return static_cast<Index>(place.size()); }
  std::span<const Face> earlier_faces(Index at) const {
    return {earlier.data() + visits[at].first_earlier,
            earlier.data() + visits[at + 1].first_earlier};
  }
  /// Past the last place and the last link, each piece has a spare one, which fills out batches.
  /// They lie a cache line apart.
  Index spare_place(Index piece) const { return size() + 4 * piece; }
  Index spare_link(Index piece) const { return static_cast<Index>(link.size()) + 4 * piece; }

  LargeVector<Index> node;   ///< For each place; one past the last at spare places.
  LargeVector<Index> place;  ///< For each node.
  /// For each piece: the first place of each level, and then the end of the last.
  std::vector<std::vector<Index>> levels;
  LargeVector<Visit> visits;
  LargeVector<Index> later;  ///< For each link, its later place.
  LargeVector<Face> earlier;
  LargeVector<Index> link;  ///< For each edge; complemented (~) if it points to its earlier node.
  Index most_faces = 0;

 private:
  struct Layout;
  void place_nodes(const Layout& layout, const Buckets& nodes_of);
  void link_places(const Layout& layout);
};

}  // namespace porograph
