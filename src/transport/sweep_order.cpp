#include "transport/sweep_order.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "numerics/graph/buckets.hpp"
#include "transport/flow_order.hpp"

namespace porograph {
namespace {

Buckets nodes_by_piece(const Graph& graph, const Dissection& dissection) {
  return {graph.node_count(), dissection.end(), [&](Index node) { return dissection.piece(node); }};
}

/// An edge between two pieces goes with the one that is solved first.
Buckets edges_by_piece(const Graph& graph, const Dissection& dissection) {
  return {graph.edge_count(), dissection.end(), [&, edges = graph.edges()](Index e) {
            return std::min(dissection.piece(edges[e].from), dissection.piece(edges[e].to));
          }};
}

LargeVector<Index> levels_along(Index node_count, std::span<Edge> edges,
                                std::span<const double> flux) {
  const LargeVector<Index> place = FlowOrder::places(node_count, edges, flux);
  for (Edge& edge : edges) {
    const Index swap = (edge.from ^ edge.to) & -Index{place[edge.from] > place[edge.to]};
    edge = {edge.from ^ swap, edge.to ^ swap};
  }
  const Buckets in_order(static_cast<Index>(edges.size()), node_count,
                         [&](Index e) { return place[edges[e].from]; });
  LargeVector<Index> level(node_count);
  for (const Index e : in_order.items()) {
    level[edges[e].to] = std::max(level[edges[e].to], level[edges[e].from] + 1);
  }
  return level;
}

}  // namespace

LargeVector<Index> flow_levels(const Graph& graph, const Dissection& dissection,
                               std::span<const double> flux) {
  const auto edges = graph.edges();
  const Buckets nodes_of = nodes_by_piece(graph, dissection);
  const Buckets edges_of = edges_by_piece(graph, dissection);
  LargeVector<Index> result(graph.node_count());
  dissection.for_pieces([&](Index piece) {
    const auto members = nodes_of[piece];
    const auto count = static_cast<Index>(members.size());
    for (Index at = 0; at < count; ++at) result[members[at]] = at;  // Its number in the piece.
    LargeVector<Edge> inner;
    LargeVector<double> inner_flux;
    inner.reserve(edges_of[piece].size());
    inner_flux.reserve(inner.capacity());
    for (const Index e : edges_of[piece]) {
      if (dissection.piece(edges[e].from) != dissection.piece(edges[e].to)) continue;
      inner.push_back({result[edges[e].from], result[edges[e].to]});
      inner_flux.push_back(flux[e]);
    }
    const LargeVector<Index> level = levels_along(count, inner, inner_flux);
    for (Index at = 0; at < count; ++at) result[members[at]] = level[at];
  });
  return result;
}

/// The graph as the steps of the constructor see it.
struct SweepOrder::Layout {
  struct Counts {
    Index later = 0;
    Index sloping = 0;  ///< Of the later.
    Index earlier = 0;
  };

  std::span<const Edge> edges;
  const Dissection& dissection;
  std::span<const Index> level;
  std::span<const char> sloping;
  Buckets edges_of;
  LargeVector<Counts> counts;  ///< Of each node's neighbours.

  bool slopes(Index e) const { return e < std::ssize(sloping) && sloping[e] != 0; }

  void count_neighbours() {
    dissection.for_pieces([&](Index piece) {
      for (const Index e : edges_of[piece]) {
        const auto [from, to] = edges[e];
        const auto rank = [&](Index n) {
          return std::int64_t{dissection.piece(n)} << 32 | level[n];
        };
        const Index first = rank(from) < rank(to) ? from : to;
        ++counts[first].later;
        counts[first].sloping += Index{slopes(e)};
        ++counts[from ^ to ^ first].earlier;
      }
    });
  }
};

SweepOrder::SweepOrder(const Graph& graph, const Dissection& dissection,
                       std::span<const Index> level, std::span<const char> sloping)
    : node(graph.node_count()), place(graph.node_count()), levels(dissection.end()) {
  Layout layout{graph.edges(),
                dissection,
                level,
                sloping,
                edges_by_piece(graph, dissection),
                LargeVector<Layout::Counts>(graph.node_count())};
  layout.count_neighbours();
  place_nodes(layout, nodes_by_piece(graph, dissection));
  release_freed_memory(size());
  link_places(layout);
}

// Within a level, nodes of one shape stand together, which keeps batches alike.
void SweepOrder::place_nodes(const Layout& layout, const Buckets& nodes_of) {
  layout.dissection.for_pieces([&](Index piece) {
    const auto members = nodes_of[piece];
    const auto count = static_cast<Index>(members.size());
    const Buckets by_shape(count, 64, [&](Index at) {
      const Layout::Counts& faces = layout.counts[members[at]];
      return 8 * std::min(faces.sloping, 7) + std::min(faces.later, 7);
    });
    const auto member = [&](Index at) { return members[by_shape.items()[at]]; };
    Index level_count = 0;
    for (const Index n : members) level_count = std::max(level_count, layout.level[n] + 1);
    const Buckets by_level(count, level_count, [&](Index at) { return layout.level[member(at)]; });
    Index next = nodes_of.start(piece);
    for (Index at = 0; at <= level_count; ++at) levels[piece].push_back(next + by_level.start(at));
    for (const Index at : by_level.items()) {
      node[next] = member(at);
      place[node[next]] = next;
      ++next;
    }
  });
}

void SweepOrder::link_places(const Layout& layout) {
  const std::span<const Edge> edges = layout.edges;
  const Index end_piece = layout.dissection.end();
  at_once([&] { earlier.resize(edges.size()); },
          [&] {
            link.resize(edges.size());
            later.resize(spare_link(end_piece));
          });
  for (Index piece = 1; piece < end_piece; ++piece) later[spare_link(piece)] = spare_place(piece);

  // Each list is filled from its end, so that `visits` is left with the starts.
  Visit end{0, 0};
  visits.reserve(spare_place(end_piece));
  for (const Index n : node) {
    const Layout::Counts& faces = layout.counts[n];
    end = {end.first_link + faces.later, end.first_earlier + faces.earlier};
    visits.push_back(end);
    most_faces = std::max(most_faces, faces.later + faces.earlier);
  }
  visits.resize(spare_place(end_piece), end);
  node.reserve(visits.size());
  node.resize(visits.size(), size());
  layout.dissection.for_pieces([&](Index piece) {
    const auto owned = layout.edges_of[piece];
    for (const bool wanted : {false, true}) {
      for (auto e = owned.rbegin(); e != owned.rend(); ++e) {
        if (layout.slopes(*e) != wanted) continue;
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
