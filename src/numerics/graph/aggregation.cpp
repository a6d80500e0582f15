#include "numerics/graph/aggregation.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

#include "numerics/graph/buckets.hpp"

namespace porograph {
namespace {

/// A node whose anchor is this share of its diagonal is solved well enough by smoothing.
constexpr double anchored_share = 0.8;
/// Two groups merge only if their tie is at least this share of their joint mass, which bounds the
/// two-level condition number (Napov and Notay, 2012).
constexpr double weakest_tie = 0.1;
/// A node takes a free partner over a stronger, taken one unless that tie is four times weaker:
/// this much in the exponent of a double.
constexpr std::uint64_t free_partner_lead = std::uint64_t{2} << 52;
constexpr Index unmatched = -2;

LargeVector<double> sum_by(std::span<const Index> target, std::size_t count,
                           std::span<const double> values) {
  LargeVector<double> sum(count + 1);  // The last takes what has no target.
  for (std::size_t i = 0; i < values.size(); ++i)
    sum[std::min(static_cast<std::size_t>(target[i]), count)] += values[i];
  sum.pop_back();
  return sum;
}

/// The links from some nodes to the groups that `wanted` picks, found without a branch.
class LinksOut {
 public:
  struct Link {
    Index group;
    Index edge;
  };

  LinksOut(const Adjacency& adjacency, std::span<const Index> group)
      : adjacency_(adjacency), group_(group) {}

  template <class Wanted>
  std::span<const Link> of(std::span<const Index> nodes, const Wanted& wanted) {
    std::size_t count = 0;
    for (const Index node : nodes) {
      const auto around = adjacency_[node];
      if (links_.size() < count + around.size()) links_.resize(2 * (count + around.size()));
      for (const auto [other, edge] : around) {
        const Index group = group_[other];
        links_[count] = {group, edge};
        count += std::size_t{wanted(group)};
      }
    }
    return std::span(links_).first(count);
  }

 private:
  const Adjacency& adjacency_;
  std::span<const Index> group_;
  LargeVector<Link> links_;
};

/// One round of pairing, of nodes or of groups. Arrays are shifted by one to hold `no_index`.
class Matching {
 public:
  Matching(std::span<const double> mass, Pairing pairing)
      : group_(mass.size() + 1, unmatched),
        inverse_mass_(mass.size() + 1),
        least_(rank(pairing == Pairing::forced ? 0.0 : weakest_tie, no_index)) {
    group_[0] = no_index;
    for (std::size_t i = 0; i < mass.size(); ++i)
      inverse_mass_[i + 1] = mass[i] > 0.0 ? 1.0 / mass[i] : 0.0;
  }

  Index& group(Index item) { return group_[item + 1]; }
  Index count() const { return count_; }

  /// Matches an item. `for_ties(consider)` calls `consider(other, weight)` for its neighbours.
  template <class Ties>
  void match(Index item, const Ties& for_ties) {
    std::uint64_t free = least_;
    std::uint64_t taken = least_;
    group(item) = no_index;
    const double own = inverse_mass_[item + 1];
    for_ties([&](Index other, double weight) {
      // A taken partner counts as no lighter than the item, or it would bridge two heavy ones.
      const double theirs = inverse_mass_[other + 1];
      const std::uint64_t tie = rank(weight * (own + theirs), other);
      const std::uint64_t join = rank(weight * (own + std::min(own, theirs)), other);
      free = std::max(free, tie & -static_cast<std::uint64_t>(group(other) == unmatched));
      taken = std::max(taken, join & -static_cast<std::uint64_t>(group(other) >= 0));
    });
    if (free != least_ && free + free_partner_lead >= taken) {
      group(item) = group(partner(free)) = count_++;
    } else {
      group(item) = taken != least_ ? group(partner(taken)) : count_++;
    }
  }

 private:
  /// A tie's leading bits, then the partner: near-equal ties go to the lowest, so that groups in
  /// even rock are regular.
  static std::uint64_t rank(double tie, Index other) {
    return (std::bit_cast<std::uint64_t>(tie) >> 49 << 49) | static_cast<std::uint32_t>(~other);
  }
  static Index partner(std::uint64_t rank) { return ~static_cast<Index>(rank); }

  LargeVector<Index> group_;
  LargeVector<double> inverse_mass_;
  std::uint64_t least_;
  Index count_ = 0;
};

Coarsening coarsen(const Adjacency& adjacency, std::size_t edge_count, LargeVector<Index> group,
                   Index group_count) {
  const Buckets members(group, group_count);
  LinksOut links(adjacency, group);
  LargeVector<Index> coarse_edge(edge_count, no_index);
  LargeVector<Edge> edges;
  edges.reserve(edge_count);
  LargeVector<Index> last_edge_to(group_count, no_index);
  Index count = 0;
  for (Index from = 0; from < group_count; ++from) {
    const Index first = count;
    const auto later = links.of(members[from], [&](Index to) { return to > from; });
    edges.resize(first + later.size());
    for (const auto [to, edge] : later) {
      const Index is_new = -Index{last_edge_to[to] < first};
      coarse_edge[edge] = last_edge_to[to] = (count & is_new) | (last_edge_to[to] & ~is_new);
      edges[count] = {from, to};
      count -= is_new;
    }
  }
  edges.resize(count);
  edges.shrink_to_fit();
  return {group_count, std::move(group), std::move(edges), std::move(coarse_edge)};
}

}  // namespace

LargeVector<double> Coarsening::sum_over_edges(std::span<const double> fine) const {
  return sum_by(coarse_edge, edges.size(), fine);
}

LargeVector<double> Coarsening::sum_over_groups(std::span<const double> fine) const {
  return sum_by(group, group_count, fine);
}

Coarsening coarsen(std::span<const Edge> edges, LargeVector<Index> group, Index group_count) {
  const Adjacency adjacency(static_cast<Index>(group.size()), edges);
  return coarsen(adjacency, edges.size(), std::move(group), group_count);
}

Coarsening aggregate(Index node_count, std::span<const Edge> edges, std::span<const double> weight,
                     int rounds, std::span<const double> anchor) {
  return aggregate(Adjacency(node_count, edges), edges, weight, rounds, anchor);
}

Coarsening aggregate(const Adjacency& adjacency, std::span<const Edge> edges,
                     std::span<const double> weight, int rounds, std::span<const double> anchor,
                     Pairing pairing) {
  LargeVector<double> mass(adjacency.node_count());
  for (std::size_t e = 0; e < edges.size(); ++e) {
    mass[edges[e].from] += weight[e];
    mass[edges[e].to] += weight[e];
  }
  for (std::size_t node = 0; node < anchor.size(); ++node) mass[node] += anchor[node];
  Matching pairs(mass, pairing);
  for (Index node = 0; node < std::ssize(anchor); ++node) {
    if (anchor[node] >= anchored_share * mass[node]) pairs.group(node) = no_index;
  }
  Coarsening grouping;
  LargeVector<Index>& group = grouping.group;
  group.resize(mass.size());
  for (Index node = 0; node < adjacency.node_count(); ++node) {
    if (pairs.group(node) == unmatched) {
      pairs.match(node, [&](const auto& consider) {
        for (const auto [other, edge] : adjacency[node]) consider(other, weight[edge]);
      });
    }
    group[node] = pairs.group(node);
  }
  grouping.group_count = pairs.count();

  for (int round = 1; round < rounds; ++round) {
    const Buckets members(group, grouping.group_count);
    Matching merged(grouping.sum_over_groups(mass), pairing);
    LargeVector<double> tie(grouping.group_count);
    LinksOut links(adjacency, group);
    for (Index at = 0; at < grouping.group_count; ++at) {
      if (merged.group(at) != unmatched) continue;
      const auto met =
          links.of(members[at], [&](Index other) { return other != at && other != no_index; });
      for (const auto [other, edge] : met) tie[other] += weight[edge];
      merged.match(at, [&](const auto& consider) {
        for (const auto [other, edge] : met) consider(other, std::exchange(tie[other], 0.0));
      });
    }
    for (Index& at : group) at = merged.group(at);
    grouping.group_count = merged.count();
  }
  return coarsen(adjacency, edges.size(), std::move(group), grouping.group_count);
}

}  // namespace porograph
