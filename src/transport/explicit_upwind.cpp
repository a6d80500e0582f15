#include "transport/explicit_upwind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/error.hpp"

namespace porograph {
namespace {

constexpr double most_parts = 1e6;

/// What leaves the reservoir at each cell.
std::vector<double> withdrawals(const PressureSystem& system, std::span<const double> flux) {
  std::vector<double> inflow(system.node_count()), taken(system.node_count());
  const auto edges = system.graph->edges();
  for (std::size_t e = 0; e < edges.size(); ++e) {
    inflow[edges[e].from] -= flux[e];
    inflow[edges[e].to] += flux[e];
  }
  for (std::size_t i = 0; i < taken.size(); ++i) taken[i] = std::max(-system.source[i], 0.0);
  for (const Index node : system.fixed) taken[node] = inflow[node];
  return taken;
}

std::vector<double> injections(const PressureSystem& system) {
  std::vector<double> rates = system.source;
  for (double& rate : rates) rate = std::max(rate, 0.0);
  for (const Index node : system.fixed) rates[node] = 0.0;
  return rates;
}

}  // namespace

ExplicitUpwind::ExplicitUpwind(const SaturationTable& table, Phases viscosity,
                               std::span<const double> pore_volume)
    : table_(&table), viscosity_(viscosity), pore_volume_(pore_volume) {
  constexpr int samples = 500;
  for (int i = 0; i < samples; ++i) {
    const double rise = fractional_flow((i + 1.0) / samples) - fractional_flow(1.0 * i / samples);
    steepest_slope_ = std::max(steepest_slope_, rise * samples);
  }
}

double ExplicitUpwind::fractional_flow(double saturation) const {
  const Phases permeability = table_->at(saturation).value.permeability;
  const double water = permeability.water * viscosity_.oil;
  return water / (water + permeability.oil * viscosity_.water);
}

ExplicitUpwind::Moved ExplicitUpwind::advance(const PressureSystem& system,
                                              const BalancedFlux& flux, double duration,
                                              std::span<double> saturation) const {
  return move(system, flux.edges(), HUGE_VAL, duration, saturation);
}

ExplicitUpwind::Moved ExplicitUpwind::advance_unbalanced(const PressureSystem& system,
                                                         std::span<const double> flux,
                                                         double duration,
                                                         std::span<double> saturation) const {
  require_finite(flux, system.edge_count(), "flux");
  // No true flux takes more out of a cell than is injected. A wilder one is left to overflow.
  double injected = 0.0;
  for (const double rate : injections(system)) injected += rate;
  return move(system, flux, injected, duration, saturation);
}

ExplicitUpwind::Moved ExplicitUpwind::move(const PressureSystem& system,
                                           std::span<const double> flux, double most_outflow,
                                           double duration, std::span<double> saturation) const {
  const auto edges = system.graph->edges();
  const std::vector<double> taken = withdrawals(system, flux), injected = injections(system);
  std::vector<double> outflow = taken;
  for (std::size_t e = 0; e < edges.size(); ++e) {
    outflow[flux[e] > 0.0 ? edges[e].from : edges[e].to] += std::abs(flux[e]);
  }
  double turnover = 0.0;
  for (std::size_t i = 0; i < taken.size(); ++i) {
    turnover = std::max(turnover, std::min(outflow[i], most_outflow) / pore_volume_[i]);
  }
  const double parts = std::floor(duration * turnover * steepest_slope_ / 0.99) + 1.0;
  if (!(parts <= most_parts)) {
    throw InputError(
        fmt::format("explicit transport would need {:.3g} parts in one step; the limit is {:g}",
                    parts, most_parts));
  }

  const double time = duration / parts;
  const double least = table_->rows().front().saturation, most = table_->rows().back().saturation;
  std::vector<double> fraction(taken.size()), gain(taken.size());
  Moved moved;
  for (int part = 0; part < parts; ++part) {
    for (std::size_t i = 0; i < taken.size(); ++i) {
      fraction[i] = fractional_flow(saturation[i]);
      gain[i] = injected[i] - fraction[i] * taken[i];
      moved.injected += time * injected[i];
      moved.produced += time * taken[i] * Phases{fraction[i], 1.0 - fraction[i]};
    }
    for (std::size_t e = 0; e < edges.size(); ++e) {
      const auto [from, to] = edges[e];
      const double water =
          std::max(flux[e], 0.0) * fraction[from] + std::min(flux[e], 0.0) * fraction[to];
      gain[from] -= water;
      gain[to] += water;
    }
    for (std::size_t i = 0; i < taken.size(); ++i) {
      const double next = saturation[i] + time * gain[i] / pore_volume_[i];
      saturation[i] = std::clamp(next, least, most);
      moved.clipped += std::abs(next - saturation[i]) * pore_volume_[i];
    }
  }
  return moved;
}

}  // namespace porograph
