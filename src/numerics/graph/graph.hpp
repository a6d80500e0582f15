#pragma once

#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/index.hpp"
#include "core/memory.hpp"

namespace porograph {

/// Nodes and the edges between them, in the order given. Parallel edges are allowed.
class Graph {
 public:
  /// Throws InputError for an edge that leaves the graph or joins a node to itself.
  /// `shortest_range` is the fewest edges that are worth a thread in `scatter`.
  Graph(Index node_count, std::span<const Edge> edges, Index shortest_range = 100000);

  Index node_count() const { return node_count_; }
  Index edge_count() const { return static_cast<Index>(edges_.size()); }
  std::span<const Edge> edges() const { return edges_; }

  /// Calls `task(begin, end)` on ranges that cover the edges, and adds up what it returns. Ranges
  /// that run at once share no node, so a task may write to both ends of its edges.
  double scatter(FunctionRef<double(Index, Index)> task) const;

 private:
  Index node_count_;
  LargeVector<Edge> edges_;
  Index range_length_ = 0;
  std::vector<std::vector<Index>> stages_;  ///< Ranges that may run at once.
};

/// The edges at each node.
class Adjacency {
 public:
  struct Link {
    Index neighbour;
    Index edge;
  };

  Adjacency(Index node_count, std::span<const Edge> edges);
  explicit Adjacency(const Graph& graph) : Adjacency(graph.node_count(), graph.edges()) {}

  Index node_count() const { return static_cast<Index>(first_.size()) - 1; }
  std::span<const Link> operator[](Index node) const {
    return {links_.data() + first_[node], links_.data() + first_[node + 1]};
  }

 private:
  LargeVector<Index> first_;
  LargeVector<Link> links_;
};

/// The connected part that each node lies in, numbered in the order of their first nodes. Edges
/// whose weight is zero join nothing; no weights means that all edges join.
std::vector<Index> compartments(Index node_count, std::span<const Edge> edges,
                                std::span<const double> weight = {});

}  // namespace porograph
