#include <algorithm>
#include <numeric>

#include "core/memory.hpp"
#include "transport/flow_order.hpp"
#include "transport/sweep.hpp"

namespace porograph {
namespace {

/// A stable counting sort of nodes by a key below `key_count`. Returns where each key starts.
template <class Key>
std::vector<Index> sort_by(std::vector<Index>& nodes, Index key_count, const Key& key) {
  std::vector<Index> next(key_count + 2), sorted(nodes.size());
  for (const Index node : nodes) ++next[key(node) + 2];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (const Index node : nodes) sorted[next[key(node) + 1]++] = node;
  nodes.swap(sorted);
  next.pop_back();
  return next;
}

}  // namespace

SweepOrder::SweepOrder(const Graph& graph, std::span<const double> flux,
                       std::span<const float> buoyancy)
    : node(graph.node_count()), place(graph.node_count()) {
  const auto edges = graph.edges();
  const auto buoyant = [&](Index e) { return e < std::ssize(buoyancy) && buoyancy[e] != 0.0F; };
  struct Counts {
    Index later = 0;
    Index buoyant = 0;  ///< Of the later.
    Index earlier = 0;
  };
  std::vector<Counts> counts(size());
  std::vector<Index> level(size());
  {
    // A node's level is one past those of all its neighbours that come before it in flow order.
    const FlowOrder flow(size(), edges, flux);
    std::vector<Edge> links(edges.size());
    std::vector<Index> next(size() + 1);
    for (Index e = 0; e < graph.edge_count(); ++e) {
      const auto [from, to] = edges[e];
      const Index swap = (from ^ to) & -Index{flow.place(from) > flow.place(to)};
      ++counts[from ^ swap].later;
      counts[from ^ swap].buoyant += Index{buoyant(e)};
      ++counts[to ^ swap].earlier;
    }
    for (Index at = 0; at < size(); ++at) next[at + 1] = next[at] + counts[flow.node(at)].later;
    for (const auto [from, to] : edges) {
      const Index swap = (from ^ to) & -Index{flow.place(from) > flow.place(to)};
      links[next[flow.place(from ^ swap)]++] = {from ^ swap, to ^ swap};
    }
    for (const auto [from, to] : links) level[to] = std::max(level[to], level[from] + 1);
  }
  std::iota(node.begin(), node.end(), 0);
  sort_by(node, 64, [&](Index n) {
    return 8 * std::min(counts[n].buoyant, 7) + std::min(counts[n].later, 7);
  });
  level_start = sort_by(node, std::ranges::max(level) + 1, [&](Index n) { return level[n]; });

  release_freed_memory(size());
  visits.resize(size() + 2);
  later.resize(edges.size() + 1, size());
  earlier.resize(edges.size());
  link.resize(edges.size());

  // Each list is filled from its end, so that `visits` is left with the starts.
  Visit end{0, 0};
  for (Index at = 0; at < size(); ++at) {
    const Counts& count = counts[node[at]];
    place[node[at]] = at;
    visits[at] = end = {end.first_link + count.later, end.first_earlier + count.earlier};
    most_faces = std::max(most_faces, count.later + count.earlier);
  }
  node.push_back(0);  // For the spare place.
  visits[size()] = visits[size() + 1] = end;
  for (const bool wanted : {false, true}) {
    for (Index e = graph.edge_count() - 1; e >= 0; --e) {
      if (buoyant(e) != wanted) continue;
      const Index from = place[edges[e].from];
      const Index to = place[edges[e].to];
      const Index at = --visits[std::min(from, to)].first_link;
      later[at] = std::max(from, to);
      link[e] = at ^ -Index{from > to};
      earlier[--visits[std::max(from, to)].first_earlier] = {std::min(from, to), at};
    }
  }
}

}  // namespace porograph
