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

  // Kruskal's algorithm.
  DisjointSets sets(node_count);
  std::vector<Index> chosen;
  std::vector<Edge> branches;
  chosen.reserve(node_count);
  branches.reserve(node_count);
  for (const Index e : by_falling_weight(weight)) {
    const Edge edge = graph.edges()[e];
    if (forest.place[edge.from] == no_index || forest.place[edge.to] == no_index) continue;
    if (!sets.join(edge.from, edge.to)) continue;
    chosen.push_back(e);
    branches.push_back(edge);
  }

  for (auto* list : {&forest.node, &forest.parent, &forest.edge}) list->reserve(node_count);
  const auto add = [&](Index node, Index parent, Index edge) {
    forest.place[node] = forest.size();
    forest.node.push_back(node);
    forest.parent.push_back(parent);
    forest.edge.push_back(edge);
  };
  for (Index node = 0; node < node_count; ++node) {
    if (forest.place[node] != no_index && sets.find(node) == node) add(node, forest.size(), 0);
  }
  forest.root_count = forest.size();

  const Adjacency adjacency(node_count, branches);
  for (Index place = 0; place < forest.size(); ++place) {
    const Index above = forest.node[forest.parent[place]];
    for (const auto [child, branch] : adjacency[forest.node[place]]) {
      if (child == above) continue;
      add(child, place, branches[branch].from == child ? chosen[branch] : ~chosen[branch]);
    }
  }
  return forest;
}

}  // namespace porograph
