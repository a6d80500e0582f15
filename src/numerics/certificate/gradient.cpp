#include "numerics/certificate/gradient.hpp"

// Balancing adds the flow T B' x to a flux, where T is W on the tree and zero off it, and x solves
// (B T B' + storage) x = imbalance. That matrix is symmetric, so the transpose takes one more
// solve.
namespace porograph {
namespace {

/// g - B'x on open edges, and zero on closed ones.
std::vector<double> less_drops(const PressureSystem& system, std::span<const double> gradient,
                               std::span<const double> potential) {
  std::vector<double> result(gradient.size());
  const auto edges = system.graph->edges();
  for (std::size_t e = 0; e < edges.size(); ++e) {
    if (system.conductance[e] == 0.0) continue;
    result[e] = gradient[e] - potential[edges[e].from] + potential[edges[e].to];
  }
  return result;
}

}  // namespace

std::vector<double> Balancer::adjoint_potential(const PressureSystem& system,
                                                std::span<const double> edges,
                                                std::span<const double> stored) {
  std::vector<double> values(system.node_count());
  for (std::size_t node = 0; node < stored.size(); ++node) {
    values[node] = system.storage[node] * stored[node];
  }
  const auto load = [&](Index e) {
    values[system.graph->edges()[e].from] += system.conductance[e] * edges[e];
    values[system.graph->edges()[e].to] -= system.conductance[e] * edges[e];
  };
  for (Index place = forest_.root_count; place < forest_.size(); ++place) {
    load(unflagged(forest_.edge[place]));
  }
  for (const Anchor& anchor : anchors_) load(anchor.edge);

  energy(values);
  values.assign(values.size(), 0.0);
  for (Index place = 0; place < forest_.size(); ++place) {
    const double above = values[forest_.node[forest_.parent[place]]];
    values[forest_.node[place]] = resistance_[place] * carried_[place] + share_[place] * above;
  }
  return values;
}

std::vector<double> balance_gradient(const PressureSystem& system, Balancer& balancer,
                                     std::span<const double> gradient) {
  require_finite(gradient, system.edge_count(), "gradient");
  return less_drops(system, gradient, balancer.adjoint_potential(system, gradient, {}));
}

BoundGradient bound_gradient(const PressureSystem& system, Balancer& balancer,
                             std::span<const double> pressure, std::span<const double> flux) {
  const Verdict verdict = certify(system, balancer, pressure, flux);
  BoundGradient result{verdict.bound, std::vector<double>(pressure.size()),
                       std::vector<double>(flux.size())};
  if (verdict.bound == 0.0) return result;

  // The bound's derivatives with respect to the balanced flux and storage.
  std::vector<double> held(pressure.begin(), pressure.end());
  system.impose_fixed(held);
  std::vector<double> gap = system.darcy_flux(held);
  for (std::size_t e = 0; e < gap.size(); ++e) {
    const double scale = system.conductance[e] * verdict.bound;
    gap[e] = scale > 0.0 ? (verdict.flux.edges()[e] - gap[e]) / scale : 0.0;
  }
  std::vector<double> stored_gap(held.size());
  system.stored(held, stored_gap);
  for (std::size_t node = 0; node < held.size(); ++node) {
    const double scale = system.storage[node] * verdict.bound;
    stored_gap[node] = scale > 0.0 ? (verdict.flux.stored()[node] - stored_gap[node]) / scale : 0.0;
  }

  const std::vector<double> potential = balancer.adjoint_potential(system, gap, stored_gap);
  std::vector<double> by_raw = less_drops(system, gap, potential);
  const auto edges = system.graph->edges();
  for (std::size_t e = 0; e < edges.size(); ++e) {
    const double by_drop = system.conductance[e] * ((flux.empty() ? by_raw[e] : 0.0) - gap[e]);
    result.pressure[edges[e].from] += by_drop;
    result.pressure[edges[e].to] -= by_drop;
  }
  for (std::size_t node = 0; node < held.size(); ++node) {
    result.pressure[node] -= system.storage[node] * potential[node];
  }
  for (const Index node : system.fixed) result.pressure[node] = 0.0;
  if (!flux.empty()) result.flux = std::move(by_raw);
  return result;
}

}  // namespace porograph
