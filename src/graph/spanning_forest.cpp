#include "graph/spanning_forest.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

#include "graph/disjoint_sets.hpp"

namespace porograph {
namespace {

/// The edges of positive weight, heaviest first, by a counting sort on the weight's leading bits.
std::vector<Index> by_falling_weight(std::span<const double> weight) {
  const auto key = [](double value) {
    return static_cast<Index>(std::bit_cast<std::uint64_t>(value) >> 49);
  };
  Index lowest = key(1e308);
  Index highest = 0;
  for (const double value : weight) {
    if (value <= 0.0) continue;
    lowest = std::min(lowest, key(value));
    highest = std::max(highest, key(value));
  }
  std::vector<Index> next(std::max(highest - lowest, 0) + 2);
  for (const double value : weight) {
    if (value > 0.0) ++next[highest - key(value) + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Index> order(next.back());
  for (Index e = 0; e < std::ssize(weight); ++e) {
    if (weight[e] > 0.0) order[next[highest - key(weight[e])]++] = e;
  }
  return order;
}

}  // namespace

SpanningForest maximum_spanning_forest(const Graph& graph, std::span<const double> weight,
                                       std::span<const Index> left_out) {
  const Index node_count = graph.node_count();
  SpanningForest forest;
  forest.place.resize(node_count);
  for (const Index node : left_out) forest.place[node] = no_index;

  // Kruskal's algorithm. A node's branches are kept as exclusive ors, which name the last one left.
  struct Branches {
    Index count = 0;
    Index neighbours = 0;
    Index edges = 0;

    void toggle(Index change, Index neighbour, Index edge) {
      count += change;
      neighbours ^= neighbour;
      edges ^= edge;
    }
  };
  std::vector<Branches> branches(node_count);
  DisjointSets sets(node_count);
  const auto edges = graph.edges();
  for (const Index e : by_falling_weight(weight)) {
    const auto [from, to] = edges[e];
    if (forest.place[from] == no_index || forest.place[to] == no_index || !sets.join(from, to))
      continue;
    branches[from].toggle(1, to, e);
    branches[to].toggle(1, from, ~e);
  }

  // Leaves are peeled into places from the last backwards. Each generation of them runs through
  // memory in about the nodes' own order.
  const auto size = static_cast<Index>(std::ranges::count(forest.place, 0));
  for (auto* list : {&forest.node, &forest.parent, &forest.edge}) list->resize(size);
  Index next = size;
  for (Index node = 0; node < node_count; ++node) {
    if (forest.place[node] == no_index) continue;
    if (sets.find(node) == node) {
      forest.parent[forest.root_count] = node;
      forest.node[forest.root_count++] = node;
      branches[node].count += 2;
    } else if (branches[node].count == 1) {
      forest.node[--next] = node;
    }
  }
  for (Index place = size - 1; place >= forest.root_count; --place) {
    const Branches last = branches[forest.node[place]];
    forest.parent[place] = last.neighbours;
    forest.edge[place] = last.edges;
    branches[last.neighbours].toggle(-1, forest.node[place], ~last.edges);
    if (branches[last.neighbours].count == 1) forest.node[--next] = last.neighbours;
  }
  for (Index place = 0; place < size; ++place) forest.place[forest.node[place]] = place;
  for (Index& parent : forest.parent) parent = forest.place[parent];
  return forest;
}

}  // namespace porograph
