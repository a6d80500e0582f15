#include "numerics/certificate/certificate.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/certificate/balancer.hpp"

namespace porograph {
namespace {

/// A flux whose continuity defect is above this did not balance.
constexpr double rounding_defect = 1e-12;

double storage_energy(const PressureSystem& system, std::span<const double> stored) {
  double energy = 0.0;
  for (std::size_t node = 0; node < stored.size(); ++node) {
    if (system.storage[node] > 0.0) energy += stored[node] * stored[node] / system.storage[node];
  }
  return energy;
}

}  // namespace

double relative_bound(double bound, double flux_norm, double flux_floor) {
  return bound == 0.0 ? 0.0 : bound / std::max({flux_norm - bound, flux_floor, 0.0});
}

Certificate prove(const PressureSystem& system, std::span<const double> pressure,
                  const BalancedFlux& flux) {
  std::vector<double> gap = system.darcy_flux(pressure);
  std::vector<double> stored_gap(system.node_count());
  system.stored(pressure, stored_gap);
  for (std::size_t e = 0; e < gap.size(); ++e) gap[e] -= flux.edges()[e];
  for (std::size_t node = 0; node < stored_gap.size(); ++node) {
    stored_gap[node] -= flux.stored()[node];
  }
  const auto norm = [&](std::span<const double> edges, std::span<const double> stored) {
    return std::hypot(system.energy_norm(edges), std::sqrt(storage_energy(system, stored)));
  };
  const double bound = norm(gap, stored_gap);
  const double flux_norm = norm(flux.edges(), flux.stored());
  return {bound, flux_norm, relative_bound(bound, flux_norm, system.flux_floor)};
}

Verdict certify(const PressureSystem& system, Balancer& balancer, std::span<const double> pressure,
                std::span<const double> flux) {
  require_finite(pressure, system.node_count(), "pressure");
  if (!flux.empty()) require_finite(flux, system.edge_count(), "flux");
  std::vector<double> held(pressure.begin(), pressure.end());
  system.impose_fixed(held);
  std::vector<double> stored(system.node_count());
  system.stored(held, stored);

  Verdict verdict;
  verdict.residual = system.relative_residual(held);
  if (flux.empty()) {
    verdict.flux = balancer.balance(system, system.darcy_flux(held), stored);
    verdict.continuity_defect =
        system.continuity_defect(verdict.flux.edges(), verdict.flux.stored());
  } else {
    verdict.flux = balancer.balance(system, flux, stored);
    verdict.continuity_defect = system.continuity_defect(flux, stored);
    verdict.rebalanced = verdict.continuity_defect > rounding_defect;
  }
  static_cast<Certificate&>(verdict) = prove(system, held, verdict.flux);
  return verdict;
}

Verdict certify(const PressureSystem& system, std::span<const double> pressure,
                std::span<const double> flux) {
  Balancer balancer(system);
  return certify(system, balancer, pressure, flux);
}

}  // namespace porograph
