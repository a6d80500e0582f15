#include "connectivity/hydraulic.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numerics/solver/many_loads.hpp"
#include "numerics/solver/pressure_solver.hpp"

// With producers fixed at zero, the share is q_a' A^-1 g_b: q_a is a unit rate at injector a, and
// g_b is each free node's conductance to producer b. A is symmetric, so it is enough to solve for
// the side with fewer wells. If that solve's bound is eta, the error is at most eta times the other
// load's norm in A^-1.
namespace porograph::connectivity {
namespace {

/// Whether an open path joins each node to a producer.
std::vector<char> drained_nodes(const PressureSystem& system, const Wells& wells) {
  const std::vector<Index> part =
      compartments(system.node_count(), system.graph->edges(), system.conductance);
  std::vector<char> part_drained(part.size()), drained(part.size());
  for (const WellNodes& well : wells.producers) {
    for (const Index node : well) part_drained[part[node]] = 1;
  }
  std::ranges::transform(part, drained.begin(), [&](Index at) { return part_drained[at]; });
  return drained;
}

/// Nodes that no producer drains play no part, and are fixed too.
PressureSystem with_producers_held(const PressureSystem& system, const Wells& wells,
                                   std::span<const char> drained) {
  PressureSystem held(system.graph);
  held.conductance = system.conductance;
  for (const WellNodes& well : wells.producers) {
    held.fixed.insert(held.fixed.end(), well.begin(), well.end());
  }
  for (Index node = 0; node < held.node_count(); ++node) {
    if (drained[node] == 0) held.fixed.push_back(node);
  }
  std::ranges::sort(held.fixed);
  return held;
}

std::vector<Load> producer_loads(const PressureSystem& system, const Wells& wells) {
  std::vector<Index> owner(system.node_count(), no_index);
  for (Index b = 0; b < std::ssize(wells.producers); ++b) {
    for (const Index node : wells.producers[b]) owner[node] = b;
  }
  std::vector<Load> loads(wells.producers.size());
  for (Index e = 0; e < system.edge_count(); ++e) {
    auto [node, well] = system.graph->edges()[e];
    if ((owner[node] == no_index) == (owner[well] == no_index)) continue;
    if (owner[well] == no_index) std::swap(node, well);
    if (system.conductance[e] <= 0.0) continue;
    loads[owner[well]].entries.emplace_back(node, system.conductance[e]);
  }
  return loads;
}

/// Unit rates, on the nodes that a producer can be reached from.
std::vector<Load> injector_loads(const PressureSystem& system, const Wells& wells,
                                 std::span<const char> drained) {
  std::vector<Load> loads;
  for (const WellNodes& well : wells.injectors) {
    Load& load = loads.emplace_back();
    for (const Index node : well) {
      if (drained[node] != 0) load.entries.emplace_back(node, std::max(system.source[node], 0.0));
    }
    const double total = load.total();
    for (auto& [node, rate] : load.entries) {
      rate = total > 0.0 ? rate / total : 1.0 / static_cast<double>(load.entries.size());
    }
  }
  return loads;
}

/// A^-1 g_b lies between 0 and 1, so g_b' A^-1 g_b is at most the sum of g_b.
std::vector<double> producer_norms(std::span<const Load> loads) {
  std::vector<double> norms;
  for (const Load& load : loads) norms.push_back(std::sqrt(load.total()));
  return norms;
}

/// No flux that carries a load away has less energy than the exact one.
std::vector<double> injector_norms(PressureSystem& held, std::span<const Load> loads) {
  Balancer balancer(held);
  std::vector<double> norms, source(held.node_count());
  for (const Load& load : loads) {
    load.write(source);
    norms.push_back(std::sqrt(balancer.energy(source)));
  }
  return norms;
}

/// The exact shares are not negative and sum to 1. Ours are scaled to that too, and their bounds
/// grow by as much as they move, unless that would take one past the tolerance.
void normalise(HydraulicResponse& response, std::span<const Load> injectors, double tolerance) {
  Pairs& share = response.share;
  for (double& value : share.values) value = std::max(value, 0.0);
  for (std::size_t a = 0; a < share.injectors; ++a) {
    double scale = 1.0 / share.row_sum(a);
    if (!(std::abs(scale - 1.0) * std::ranges::max(share.row(a)) <= 0.5 * tolerance)) scale = 1.0;
    if (injectors[a].entries.empty()) scale = undefined;
    for (std::size_t b = 0; b < share.producers; ++b) {
      response.bound(a, b) += std::abs(scale - 1.0) * share(a, b);
      share(a, b) *= scale;
    }
  }
}

}  // namespace

HydraulicResponse hydraulic_response(const PressureSystem& system, const Wells& wells,
                                     double tolerance, const Monitor& monitor) {
  validate_tolerance(tolerance);
  HydraulicResponse response{Pairs(wells, undefined), Pairs(wells, undefined)};
  if (response.share.values.empty()) return response;

  const std::vector<char> drained = drained_nodes(system, wells);
  PressureSystem held = with_producers_held(system, wells, drained);
  const std::vector<Load> injectors = injector_loads(system, wells, drained);
  const std::vector<Load> producers = producer_loads(system, wells);
  const bool adjoint = producers.size() < injectors.size();
  const std::vector<Load>& solved = adjoint ? producers : injectors;
  const std::vector<Load>& other = adjoint ? injectors : producers;
  const std::vector<double> norms = adjoint ? injector_norms(held, other) : producer_norms(other);

  response.solves = static_cast<int>(solved.size());
  response.iterations =
      solve_loads(held, solved, 0.5 * tolerance / std::ranges::max(norms),
                  [&](std::size_t n, std::span<const double> pressure, double bound) {
                    monitor.progress("Hydraulic response", (n + 1.0) / response.solves);
                    for (std::size_t m = 0; m < other.size(); ++m) {
                      const auto [a, b] = adjoint ? std::pair(m, n) : std::pair(n, m);
                      response.share(a, b) = other[m].times(pressure);
                      response.bound(a, b) = bound * norms[m];
                    }
                  });
  normalise(response, injectors, tolerance);
  return response;
}

}  // namespace porograph::connectivity
