#include "numerics/graph/spanning_forest.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "numerics/graph/buckets.hpp"
#include "numerics/graph/disjoint_sets.hpp"

namespace porograph {
namespace {

constexpr Index bough_size = 32768;

/// The edges of positive weight, heaviest first, by a counting sort on the weight's leading bits.
Buckets by_falling_weight(std::span<const double> weight) {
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
  return {static_cast<Index>(weight.size()), std::max(highest - lowest + 1, 0),
          [&](Index e) { return weight[e] > 0.0 ? highest - key(weight[e]) : no_index; }};
}

/// Kruskal's algorithm: for each edge, whether it joined two of the sets.
LargeVector<char> join_heaviest(std::span<const Edge> edges, std::span<const double> weight,
                                std::span<const Index> place, DisjointSets& sets) {
  LargeVector<char> joins(edges.size());
  const Buckets sorted = by_falling_weight(weight);
  const std::span<const Index> order = sorted.items();
  // The edges come from all over the graph, so their nodes are fetched a run at a time, and
  // those that plainly close a loop are dropped without a branch.
  constexpr std::size_t run = 256;
  std::array<Edge, run> ends;
  for (std::size_t first = 0; first < order.size(); first += run) {
    const std::size_t count = std::min(run, order.size() - first);
    for (std::size_t at = 0; at < count; ++at) ends[at] = edges[order[first + at]];
    std::array<Index, run> open;
    std::size_t open_count = 0;
    for (std::size_t at = 0; at < count; ++at) {
      const auto [from, to] = ends[at];
      ends[open_count] = {sets.elder(from), sets.elder(to)};
      open[open_count] = order[first + at];
      open_count += std::size_t{ends[open_count].from != ends[open_count].to} &
                    std::size_t{(place[from] | place[to]) != no_index};
    }
    for (std::size_t at = 0; at < open_count; ++at)
      joins[open[at]] = static_cast<char>(sets.join(ends[at].from, ends[at].to));
  }
  return joins;
}

void name_parents_by_place(SpanningForest& forest) {
  parallel_each(forest.size(), [&](Index place) { forest.place[forest.node[place]] = place; });
  parallel_each(forest.size(),
                [&](Index place) { forest.parent[place] = forest.place[forest.parent[place]]; });
}

/// Cuts off a bough wherever `bough_size` nodes have gathered; the paths to the cuts are the
/// trunks.
void sort_into_boughs(SpanningForest& forest) {
  LargeVector<Index> gathered(forest.size(), 1);
  LargeVector<char> in_trunk(forest.size());
  for (Index place = forest.size() - 1; place >= forest.root_count; --place) {
    const bool cut = gathered[place] >= bough_size;
    gathered[forest.parent[place]] += cut ? 0 : gathered[place];
    if (cut || in_trunk[place] != 0) in_trunk[place] = in_trunk[forest.parent[place]] = 1;
  }
  LargeVector<Index>& bough = gathered;
  Index last = 1;
  for (Index root = 0, filled = 0; root < forest.root_count; ++root) {  // Small trees share one.
    if (filled >= bough_size) {
      filled = 0;
      ++last;
    }
    filled += std::exchange(bough[root], last);
    in_trunk[root] = 1;
  }
  for (Index place = forest.root_count; place < forest.size(); ++place) {
    bough[place] = gathered[place] >= bough_size ? ++last : bough[forest.parent[place]];
  }

  const Buckets sorted(forest.size(), last + 1,
                       [&](Index place) { return in_trunk[place] != 0 ? 0 : bough[place]; });
  for (Index at = 1; at <= last + 1; ++at) forest.boughs.push_back(sorted.start(at));
  parallel_each(forest.size(),
                [&](Index place) { forest.parent[place] = forest.node[forest.parent[place]]; });
  for (auto* list : {&forest.node, &forest.parent, &forest.edge}) {
    parallel_each(forest.size(),
                  [&](Index place) { gathered[place] = (*list)[sorted.items()[place]]; });
    list->swap(gathered);
  }
  name_parents_by_place(forest);
}

double over_boughs(std::span<const Index> boughs, FunctionRef<double(Index, Index)> task) {
  std::vector<double> parts(boughs.size() - 1);
  parallel_for(parts.size(), [&](std::size_t at) { parts[at] = task(boughs[at], boughs[at + 1]); });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace

double SpanningForest::from_leaves(FunctionRef<double(Index, Index)> task) const {
  const double sum = over_boughs(boughs, task);
  return sum + task(root_count, boughs.front());
}

double SpanningForest::from_roots(FunctionRef<double(Index, Index)> task) const {
  const double sum = task(root_count, boughs.front());
  return sum + over_boughs(boughs, task);
}

SpanningForest maximum_spanning_forest(const Graph& graph, std::span<const double> weight,
                                       std::span<const Index> left_out) {
  const Index node_count = graph.node_count();
  SpanningForest forest;
  forest.place.resize(node_count);
  for (const Index node : left_out) forest.place[node] = no_index;

  // A node's branches are kept as exclusive ors, which name the last one left.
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
  LargeVector<Branches> branches(node_count);
  DisjointSets sets(node_count);
  const auto edges = graph.edges();
  const LargeVector<char> in_tree = join_heaviest(edges, weight, forest.place, sets);
  for (Index e = 0; e < graph.edge_count(); ++e) {
    const auto [from, to] = edges[e];
    const Index wanted = -Index{in_tree[e] != 0};
    branches[from].toggle(1 & wanted, to & wanted, e & wanted);
    branches[to].toggle(1 & wanted, from & wanted, ~e & wanted);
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
  name_parents_by_place(forest);
  if (size > 2 * bough_size) {
    sort_into_boughs(forest);
  } else {
    forest.boughs = {size};
  }
  return forest;
}

}  // namespace porograph
