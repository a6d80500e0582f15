#include "transport/sweep_order.hpp"

#include <algorithm>
#include <numeric>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "graph/buckets.hpp"
#include "transport/flow_order.hpp"

namespace porograph {
namespace {

/// A node's level is one past those of all its neighbours that come before it in flow order.
/// Turns each edge to point to the later of its nodes.
std::vector<Index> flow_levels(Index node_count, std::span<Edge> edges,
                               std::span<const double> flux) {
  const std::vector<Index> place = FlowOrder::places(node_count, edges, flux);
  for (Edge& edge : edges) {
    const Index swap = (edge.from ^ edge.to) & -Index{place[edge.from] > place[edge.to]};
    edge = {edge.from ^ swap, edge.to ^ swap};
  }
  const Buckets in_order(static_cast<Index>(edges.size()), node_count,
                         [&](Index e) { return place[edges[e].from]; });
  std::vector<Index> level(node_count);
  for (const Index e : in_order.items()) {
    level[edges[e].to] = std::max(level[edges[e].to], level[edges[e].from] + 1);
  }
  return level;
}

}  // namespace

SweepOrder::SweepOrder(const Graph& graph, const Dissection& dissection,
                       std::span<const double> flux, std::span<const float> buoyancy)
    : node(graph.node_count()), place(graph.node_count()), levels(dissection.end()) {
  const auto edges = graph.edges();
  const auto buoyant = [&](Index e) { return e < std::ssize(buoyancy) && buoyancy[e] != 0.0F; };
  const Buckets nodes_of(size(), dissection.end(), [&](Index n) { return dissection.piece(n); });
  const Buckets edges_of(graph.edge_count(), dissection.end(), [&](Index e) {
    return std::min(dissection.piece(edges[e].from), dissection.piece(edges[e].to));
  });
  struct Counts {
    Index later = 0;
    Index buoyant = 0;  ///< Of the later.
    Index earlier = 0;
  };
  std::vector<Counts> counts(size());

  dissection.for_pieces([&](Index piece) {
    const auto members = nodes_of[piece];
    const auto count = static_cast<Index>(members.size());
    for (Index at = 0; at < count; ++at) place[members[at]] = at;  // Within the piece, for now.
    const auto inside = [&](Index n) { return dissection.piece(n) == piece; };
    std::vector<Edge> inner;
    std::vector<double> inner_flux;
    inner.reserve(edges_of[piece].size());
    inner_flux.reserve(inner.capacity());
    for (const Index e : edges_of[piece]) {
      if (!inside(edges[e].from) || !inside(edges[e].to)) continue;
      inner.push_back({place[edges[e].from], place[edges[e].to]});
      inner_flux.push_back(flux[e]);
    }
    const std::vector<Index> level = flow_levels(count, inner, inner_flux);

    auto turned = inner.begin();
    for (const Index e : edges_of[piece]) {
      const auto [from, to] = edges[e];
      const Index first = !inside(to) ? from : !inside(from) ? to : members[turned++->from];
      ++counts[first].later;
      counts[first].buoyant += Index{buoyant(e)};
      ++counts[from ^ to ^ first].earlier;
    }
    const Buckets by_shape(count, 64, [&](Index at) {
      const Counts& faces = counts[members[at]];
      return 8 * std::min(faces.buoyant, 7) + std::min(faces.later, 7);
    });
    const Index level_count = level.empty() ? 0 : std::ranges::max(level) + 1;
    const Buckets by_level(count, level_count,
                           [&](Index at) { return level[by_shape.items()[at]]; });
    Index next = nodes_of.start(piece);
    for (Index at = 0; at <= level_count; ++at) levels[piece].push_back(next + by_level.start(at));
    for (const Index at : by_level.items()) {
      node[next] = members[by_shape.items()[at]];
      place[node[next]] = next;
      ++next;
    }
  });

  release_freed_memory(size());
  at_once([&] { earlier.resize(edges.size()); },
          [&] {
            link.resize(edges.size());
            later.resize(spare_link(dissection.end()));
          });
  for (Index piece = 1; piece < dissection.end(); ++piece)
    later[spare_link(piece)] = spare_place(piece);

  // Each list is filled from its end, so that `visits` is left with the starts.
  Visit end{0, 0};
  visits.reserve(spare_place(dissection.end()));
  for (const Index n : node) {
    end = {end.first_link + counts[n].later, end.first_earlier + counts[n].earlier};
    visits.push_back(end);
    most_faces = std::max(most_faces, counts[n].later + counts[n].earlier);
  }
  visits.resize(spare_place(dissection.end()), end);
  node.resize(visits.size());
  dissection.for_pieces([&](Index piece) {
    const auto owned = edges_of[piece];
    for (const bool wanted : {false, true}) {
      for (auto e = owned.rbegin(); e != owned.rend(); ++e) {
        if (buoyant(*e) != wanted) continue;
        const Index from = place[edges[*e].from];
        const Index to = place[edges[*e].to];
        const Index at = --visits[std::min(from, to)].first_link;
        later[at] = std::max(from, to);
        link[*e] = at ^ -Index{from > to};
        earlier[--visits[std::max(from, to)].first_earlier] = {std::min(from, to), at};
      }
    }
  });
}

}  // namespace porograph
