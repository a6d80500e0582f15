#include "learning/networks/learned_hierarchy.hpp"

#include <algorithm>

#include "numerics/solver/coarser_level.hpp"

namespace porograph {
namespace {

constexpr Index coarsest_size = 64;

/// Rounding to single precision hides the last digits, which depend on the units.
LargeVector<double> in_units(std::span<const double> values, double unit) {
  LargeVector<double> result(values.size());
  std::ranges::transform(values, result.begin(),
                         [&](double value) { return static_cast<float>(value / unit); });
  return result;
}

Hierarchy::Level finest_level(const PressureSystem& system, std::span<const Index> floating_roots,
                              double unit) {
  const LargeVector<double> storage = in_units(system.storage, unit);
  Hierarchy::Level level{Adjacency(*system.graph), system.graph->edges(),
                         in_units(system.conductance, unit), storage, storage};
  for (const Index node : system.fixed) {
    for (const auto [other, edge] : level.adjacency[node]) {
      level.anchor[other] += level.weight[edge];
      level.weight[edge] = 0.0;
    }
  }
  for (const Index node : system.fixed) level.anchor[node] = level.storage[node] = 0.0;
  for (const Index root : floating_roots) {
    for (const auto& link : level.adjacency[root]) level.anchor[root] += level.weight[link.edge];
  }
  return level;
}

Hierarchy::Level next_level(Hierarchy::Level& fine) {
  LargeVector<double> anchor = fine.anchor;
  const Coarsening& next = fine.coarsening =
      coarser_level(fine.adjacency, fine.edges, fine.weight, anchor);
  return {Adjacency(next.group_count, next.edges), next.edges, next.sum_over_edges(fine.weight),
          std::move(anchor), next.sum_over_groups(fine.storage)};
}

}  // namespace

Hierarchy::Hierarchy(const PressureSystem& system, std::span<const Index> floating_roots)
    : fixed(system.fixed) {
  double largest = 0.0;
  for (const double value : system.conductance) largest = std::max(largest, value);
  if (largest > 0.0) unit = largest;
  levels.push_back(finest_level(system, floating_roots, unit));
}

bool Hierarchy::deepen() {
  if (levels.size() > 1 && levels.back().node_count() <= coarsest_size) return false;
  levels.push_back(next_level(levels.back()));
  return true;
}

void Hierarchy::rescale(std::span<const float> edge_factor, std::span<const float> anchor_factor) {
  Level& last = levels.back();
  for (Index e = 0; e < last.edge_count(); ++e) last.weight[e] *= edge_factor[e];
  for (Index node = 0; node < last.node_count(); ++node) {
    last.anchor[node] *= anchor_factor[node];
    last.storage[node] *= anchor_factor[node];
  }
}

std::vector<Index> floating_roots(const PressureSystem& system) {
  const auto part = compartments(system.node_count(), system.graph->edges(), system.conductance);
  std::vector<bool> held(part.size());
  for (const Index node : system.fixed) held[part[node]] = true;
  for (std::size_t node = 0; node < part.size(); ++node) {
    if (system.storage[node] > 0.0) held[part[node]] = true;
  }
  std::vector<Index> roots;
  for (Index node = 0; node < system.node_count(); ++node) {
    if (!held[part[node]]) roots.push_back(node);
    held[part[node]] = true;
  }
  return roots;
}

}  // namespace porograph
