#include "numerics/graph/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "numerics/graph/disjoint_sets.hpp"

namespace porograph {
namespace {

constexpr Index most_ranges = 64;

}  // namespace

Graph::Graph(Index node_count, std::span<const Edge> edges, Index shortest_range)
    : node_count_(node_count), edges_(edges.begin(), edges.end()) {
  for (Index e = 0; e < edge_count(); ++e) {
    const auto [from, to] = edges_[e];
    if (std::min(from, to) < 0 || std::max(from, to) >= node_count || from == to) {
      throw InputError(
          fmt::format("edge {} joins {} and {}; expected two different nodes of 0 to {}", e, from,
                      to, node_count - 1));
    }
  }

  const auto ranges = static_cast<Index>(
      std::bit_floor<unsigned>(std::clamp(edge_count() / shortest_range, 1, most_ranges)));
  if (ranges < 4) return;
  // Each range takes the first stage that none of its nodes is in yet.
  range_length_ = (edge_count() + ranges - 1) / ranges;
  LargeVector<std::uint64_t> stages_of_node(node_count);
  for (Index range = 0; range < ranges; ++range) {
    const auto part = this->edges()
                          .subspan(range * range_length_)
                          .first(std::min(range_length_, edge_count() - range * range_length_));
    std::uint64_t taken = 0;
    for (const auto [from, to] : part) taken |= stages_of_node[from] | stages_of_node[to];
    const std::size_t stage = std::countr_one(taken);
    for (const auto [from, to] : part) {
      stages_of_node[from] |= std::uint64_t{1} << stage;
      stages_of_node[to] |= std::uint64_t{1} << stage;
    }
    if (stage == stages_.size()) stages_.emplace_back();
    stages_[stage].push_back(range);
  }
}

double Graph::scatter(FunctionRef<double(Index, Index)> task) const {
  if (stages_.empty()) return task(0, edge_count());
  std::array<double, most_ranges> parts{};
  for (const std::vector<Index>& stage : stages_) {
    parallel_for(stage.size(), [&](std::size_t i) {
      const Index begin = stage[i] * range_length_;
      parts[stage[i]] = task(begin, std::min(begin + range_length_, edge_count()));
    });
  }
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

Adjacency::Adjacency(Index node_count, std::span<const Edge> edges)
    : first_(node_count + 2), links_(2 * edges.size()) {
  for (const auto [from, to] : edges) {
    ++first_[from + 2];
    ++first_[to + 2];
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (Index e = 0; e < std::ssize(edges); ++e) {
    const auto [from, to] = edges[e];
    links_[first_[from + 1]++] = {to, e};
    links_[first_[to + 1]++] = {from, e};
  }
  first_.pop_back();
}

std::vector<Index> compartments(Index node_count, std::span<const Edge> edges,
                                std::span<const double> weight) {
  DisjointSets sets(node_count);
  for (std::size_t e = 0; e < edges.size(); ++e) {
    if (weight.empty() || weight[e] != 0.0) sets.join(edges[e].from, edges[e].to);
  }
  std::vector<Index> part(node_count);
  Index count = 0;
  for (Index node = 0; node < node_count; ++node) {
    const Index first = sets.find(node);
    part[node] = first == node ? count++ : part[first];
  }
  return part;
}

}  // namespace porograph
