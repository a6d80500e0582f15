#include "transport/explicit_upwind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/vectors.hpp"
#include "physics/properties.hpp"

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
  std::vector<double> rates = to_vector(system.source);
  for (double& rate : rates) rate = std::max(rate, 0.0);
  for (const Index node : system.fixed) rates[node] = 0.0;
  return rates;
}

/// Cells are advanced in blocks that stay in the first cache.
constexpr Index block_size = 512;

struct Inflow {
  Index from;
  Index to;
  double rate;
};

/// For each block, the edges that run into it.
std::vector<std::vector<Inflow>> inflows_by_block(const Graph& graph,
                                                  std::span<const double> flux) {
  std::vector<std::vector<Inflow>> blocks(graph.node_count() / block_size + 1);
  for (Index e = 0; e < graph.edge_count(); ++e) {
    const auto [from, to] = graph.edges()[e];
    const Inflow inflow = flux[e] > 0.0 ? Inflow{from, to, flux[e]} : Inflow{to, from, -flux[e]};
    if (inflow.rate != 0.0) blocks[inflow.to / block_size].push_back(inflow);
  }
  return blocks;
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
  const Phases permeability = curves_at(*table_, saturation).value.permeability;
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
  const std::vector<double> taken = withdrawals(system, flux), injected = injections(system);
  const auto inflows = inflows_by_block(*system.graph, flux);
  std::vector<double> outflow = taken;
  for (const auto& block : inflows) {
    for (const Inflow& inflow : block) outflow[inflow.from] += inflow.rate;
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
  std::vector<double> fraction(taken.size()), next_fraction(taken.size()), pace(taken.size());
  std::vector<Index> sinks;
  Moved moved;
  for (Index cell = 0; cell < system.node_count(); ++cell) {
    fraction[cell] = fractional_flow(saturation[cell]);
    pace[cell] = time / pore_volume_[cell];
    if (taken[cell] != 0.0) sinks.push_back(cell);
    moved.injected += duration * injected[cell];
  }
  // Returns the volume clipped.
  const auto advance_cells = [&](std::size_t begin, std::size_t end) {
    double clipped = 0.0;
    for (; begin < end; begin += block_size) {
      std::array<double, block_size> received{};
      for (const Inflow& inflow : inflows[begin / block_size])
        received[inflow.to - begin] += inflow.rate * fraction[inflow.from];
      for (std::size_t cell = begin; cell < std::min(begin + block_size, end); ++cell) {
        const double before = saturation[cell];
        const double next = before + pace[cell] * (injected[cell] + received[cell - begin] -
                                                   outflow[cell] * fraction[cell]);
        const double kept = saturation[cell] = std::clamp(next, least, most);
        clipped += std::abs(next - kept) * pore_volume_[cell];
        next_fraction[cell] = kept == before ? fraction[cell] : fractional_flow(kept);
      }
    }
    return clipped;
  };
  static_assert(range_length % block_size == 0);
  for (int part = 0; part < parts; ++part) {
    for (const Index cell : sinks) {
      moved.produced += time * taken[cell] * Phases{fraction[cell], 1.0 - fraction[cell]};
    }
    moved.clipped += parallel_sum(taken.size(), advance_cells);
    fraction.swap(next_fraction);
  }
  return moved;
}

}  // namespace porograph
