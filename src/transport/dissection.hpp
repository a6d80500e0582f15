#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/grid.hpp"
#include "numerics/graph/graph.hpp"

namespace porograph {

/// A graph cut in halves, and those again, so that threads can work on it. The pieces are numbered
/// as a heap, from 1. Each holds the nodes on both sides of one cut, or at the last depth all
/// that is left between cuts. Two pieces of one depth have no neighbour in common.
class Dissection {
 public:
  /// The graph's nodes are the grid's cells, and then junctions.
  Dissection(const Graph& graph, const Grid& grid);

  /// One past the last piece.
  Index end() const { return 2 * slabs_; }
  Index piece(Index node) const { return piece_[node]; }

  /// Calls `task(piece)` on each piece: after those of less depth, and at once with those of its
  /// own.
  void for_pieces(FunctionRef<void(Index)> task) const;

 private:
  Index slabs_ = 1;  ///< The pieces of the last depth.
  std::vector<std::uint8_t> piece_;
};

}  // namespace porograph
