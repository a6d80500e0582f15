#include "graph/aggregation.hpp"

#include <algorithm>
#include <numeric>

#include "graph/graph.hpp"

namespace porograph {
namespace {

/// A node whose anchor is this share of its diagonal is solved well enough by smoothing.
constexpr double anchored_share = 0.8;
/// Two groups merge only if their tie is at least this share of their joint mass, which bounds the
/// two-level condition number (Napov and Notay, 2012).
constexpr double weakest_tie = 0.1;
/// A node takes a free partner over a stronger, taken one unless that tie is this much weaker.
constexpr double free_partner_share = 0.25;
constexpr Index unmatched = -2;

/// One round of pairing, over the nodes whose `group` is `unmatched`. Returns the group count.
Index pair_up(const Adjacency& adjacency, std::span<const double> weight,
              std::span<const double> mass, Pairing pairing, std::vector<Index>& group) {
  const double least = pairing == Pairing::forced ? 0.0 : weakest_tie;
  Index count = 0;
  for (Index node = 0; node < adjacency.node_count(); ++node) {
    if (group[node] != unmatched) continue;
    struct Choice {
      Index partner;
      double tie;
    } free{no_index, least}, taken = free;
    for (const auto [other, edge] : adjacency[node]) {
      if (group[other] == no_index) continue;
      const double tie = weight[edge] / mass[node] + weight[edge] / mass[other];
      Choice& best = group[other] == unmatched ? free : taken;
      // The margin breaks near-ties the same way everywhere, which keeps groups regular.
      if (tie > best.tie) best = {other, 1.05 * tie};
    }
    if (free.partner != no_index && free.tie >= free_partner_share * taken.tie) {
      group[node] = group[free.partner] = count++;
    } else {
      group[node] = taken.partner != no_index ? group[taken.partner] : count++;
    }
  }
  return count;
}

}  // namespace

std::vector<double> Coarsening::sum_over_edges(std::span<const double> fine) const {
  std::vector<double> sum(edges.size());
  for (std::size_t e = 0; e < fine.size(); ++e) {
    if (coarse_edge[e] != no_index) sum[coarse_edge[e]] += fine[e];
  }
  return sum;
}

std::vector<double> Coarsening::sum_over_groups(std::span<const double> fine) const {
  std::vector<double> sum(group_count);
  for (std::size_t node = 0; node < fine.size(); ++node) {
    if (group[node] != no_index) sum[group[node]] += fine[node];
  }
  return sum;
}

Coarsening coarsen(std::span<const Edge> edges, std::vector<Index> group, Index group_count) {
  // Two counting sorts: by the higher group, then by the lower.
  struct Crossing {
    Edge groups;
    Index edge;
  };
  std::vector<Crossing> crossings(edges.size());
  std::size_t count = 0;
  for (Index e = 0; e < std::ssize(edges); ++e) {
    const auto [low, high] = std::minmax(group[edges[e].from], group[edges[e].to]);
    crossings[count] = {{low, high}, e};
    count += static_cast<std::size_t>((low != high) & (low != no_index));
  }
  crossings.resize(count);
  std::vector<Crossing> sorted(count);
  for (const auto key : {&Edge::to, &Edge::from}) {
    std::vector<Index> next(group_count + 1);
    for (const Crossing& crossing : crossings) ++next[crossing.groups.*key + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const Crossing& crossing : crossings) sorted[next[crossing.groups.*key]++] = crossing;
    crossings.swap(sorted);
  }
  sorted = {};

  Coarsening result{group_count, std::move(group), std::vector<Edge>(count),
                    std::vector<Index>(edges.size(), no_index)};
  Index last = no_index;
  Edge previous{no_index, no_index};
  for (const auto& [groups, edge] : crossings) {
    last += static_cast<Index>((groups.from != previous.from) | (groups.to != previous.to));
    result.edges[last] = previous = groups;
    result.coarse_edge[edge] = last;
  }
  result.edges.resize(last + 1);
  result.edges.shrink_to_fit();
  return result;
}

Coarsening aggregate(Index node_count, std::span<const Edge> edges, std::span<const double> weight,
                     int rounds, std::span<const double> anchor) {
  return aggregate(Adjacency(node_count, edges), edges, weight, rounds, anchor);
}

Coarsening aggregate(const Adjacency& adjacency, std::span<const Edge> edges,
                     std::span<const double> weight, int rounds, std::span<const double> anchor,
                     Pairing pairing) {
  std::vector<double> mass(adjacency.node_count());
  for (std::size_t e = 0; e < edges.size(); ++e) {
    mass[edges[e].from] += weight[e];
    mass[edges[e].to] += weight[e];
  }
  std::vector<Index> group(mass.size(), unmatched);
  for (std::size_t node = 0; node < anchor.size(); ++node) {
    mass[node] += anchor[node];
    if (anchor[node] >= anchored_share * mass[node]) group[node] = no_index;
  }
  const Index count = pair_up(adjacency, weight, mass, pairing, group);
  Coarsening result = coarsen(edges, std::move(group), count);

  for (int round = 1; round < rounds; ++round) {
    std::vector<Index> merged(result.group_count, unmatched);
    const Index merged_count =
        pair_up(Adjacency(result.group_count, result.edges), result.sum_over_edges(weight),
                result.sum_over_groups(mass), pairing, merged);
    Coarsening next = coarsen(result.edges, std::move(merged), merged_count);
    for (Index& at : result.group) at = at == no_index ? at : next.group[at];
    for (Index& at : result.coarse_edge) at = at == no_index ? at : next.coarse_edge[at];
    result.group_count = next.group_count;
    result.edges = std::move(next.edges);
  }
  return result;
}

}  // namespace porograph
