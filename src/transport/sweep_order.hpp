#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "transport/dissection.hpp"

namespace porograph {

/// An order of the nodes: piece by piece, and within a piece along a flux, cut into levels. A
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
  /// Edges whose `buoyancy` is not zero come first at each node, which keeps batches alike.
  SweepOrder(const Graph& graph, const Dissection& dissection, std::span<const double> flux,
             std::span<const float> buoyancy);

  Index size() const { return static_cast<Index>(place.size()); }
  std::span<const Face> earlier_faces(Index at) const {
    return {earlier.data() + visits[at].first_earlier,
            earlier.data() + visits[at + 1].first_earlier};
  }
  /// Past the last place and the last link, each piece has a spare one, which fills out batches.
  /// They lie a cache line apart.
  Index spare_place(Index piece) const { return size() + 4 * piece; }
  Index spare_link(Index piece) const { return static_cast<Index>(link.size()) + 4 * piece; }

  std::vector<Index> node;   ///< For each place.
  std::vector<Index> place;  ///< For each node.
  /// For each piece: the first place of each level, and then the end of the last.
  std::vector<std::vector<Index>> levels;
  std::vector<Visit> visits;
  std::vector<Index> later;  ///< For each link, its later place.
  std::vector<Face> earlier;
  std::vector<Index> link;  ///< For each edge; complemented (~) if it points to its earlier node.
  Index most_faces = 0;
};

}  // namespace porograph
