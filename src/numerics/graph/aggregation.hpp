#pragma once

#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/graph.hpp"

namespace porograph {

/// A graph with its nodes merged into groups.
struct Coarsening {
  Index group_count = 0;
  LargeVector<Index> group;  ///< For each fine node; `no_index` leaves it out.
  LargeVector<Edge> edges;   ///< One for each pair of groups that touch; `from` < `to`, by `from`.
  /// For each fine edge; `no_index` inside a group or at a node left out.
  LargeVector<Index> coarse_edge;

  /// The sum of a fine edge field's values over each coarse edge.
  LargeVector<double> sum_over_edges(std::span<const double> fine) const;
  /// The sum of a fine node field's values over each group.
  LargeVector<double> sum_over_groups(std::span<const double> fine) const;
};

/// The coarse graph of any grouping.
Coarsening coarsen(std::span<const Edge> edges, LargeVector<Index> group, Index group_count);

/// Whether a node whose every tie is weak stays alone.
enum class Pairing { strong_only, forced };

/// Merges each node with the neighbour that it is most strongly tied to, `rounds` times over, into
/// groups of about 2^rounds. This is both the paper's coarse graph and a multigrid level.
/// `anchor`, if given, is each node's conductance to fixed pressures: a node held mostly by that
/// needs no group and is left out.
Coarsening aggregate(Index node_count, std::span<const Edge> edges, std::span<const double> weight,
                     int rounds, std::span<const double> anchor = {});
Coarsening aggregate(const Adjacency& adjacency, std::span<const Edge> edges,
                     std::span<const double> weight, int rounds,
                     std::span<const double> anchor = {}, Pairing pairing = Pairing::strong_only);

}  // namespace porograph
