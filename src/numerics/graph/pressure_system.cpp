#include "numerics/graph/pressure_system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "core/vectors.hpp"

namespace porograph {
namespace {

POROGRAPH_KERNEL double storage_residual(const PressureSystem& system, const double* pressure,
                                         double* residual, std::size_t begin, std::size_t end) {
  double energy = 0.0;
#pragma omp simd reduction(+ : energy)
  for (std::size_t i = begin; i < end; ++i) {
    const double rise = pressure[i] - system.datum[i];
    residual[i] = system.source[i] - system.storage[i] * rise;
    energy += system.storage[i] * rise * rise;
  }
  return energy;
}

POROGRAPH_KERNEL double edge_residual(const PressureSystem& system, const double* pressure,
                                      double* flux, double* residual, Index begin, Index end) {
  const Edge* edges = system.graph->edges().data();
  const double* conductance = system.conductance.data();
  const double* drive = system.drive.data();
  double energy = 0.0;
  for (Index e = begin; e < end; ++e) {
    const auto [from, to] = edges[e];
    const double drop = pressure[from] - pressure[to] + drive[e];
    const double flow = conductance[e] * drop;
    flux[e] = flow;
    residual[from] -= flow;
    residual[to] += flow;
    energy += flow * drop;
  }
  return energy;
}

POROGRAPH_KERNEL double storage_product(const double* storage, const double* x, double* product,
                                        std::size_t begin, std::size_t end) {
  double energy = 0.0;
#pragma omp simd reduction(+ : energy)
  for (std::size_t i = begin; i < end; ++i) {
    product[i] = storage[i] * x[i];
    energy += product[i] * x[i];
  }
  return energy;
}

POROGRAPH_KERNEL double edge_product(const Edge* edges, const double* conductance, const double* x,
                                     double* product, Index begin, Index end) {
  double energy = 0.0;
  for (Index e = begin; e < end; ++e) {
    const auto [from, to] = edges[e];
    const double drop = x[from] - x[to];
    const double flow = conductance[e] * drop;
    product[from] += flow;
    product[to] -= flow;
    energy += flow * drop;
  }
  return energy;
}

/// Writes q - B F - S on every node, so on fixed nodes what leaves the system there.
void net_inflow(const PressureSystem& system, std::span<const double> flux,
                std::span<const double> stored, std::span<double> net) {
  const double* source = system.source.data();
  vector_each(system.node_count(), [&](Index node) {
    net[node] = stored.empty() ? source[node] : source[node] - stored[node];
  });
  for (const Index node : system.fixed) net[node] = 0.0;
  const auto edges = system.graph->edges();
  system.graph->scatter([&](Index begin, Index end) {
    for (Index e = begin; e < end; ++e) {
      const double flow = flux[e];
      net[edges[e].from] -= flow;
      net[edges[e].to] += flow;
    }
    return 0.0;
  });
}

void require_not_negative(std::span<const double> values, const char* name) {
  const auto bad = std::ranges::find_if(values, [](double value) { return value < 0.0; });
  if (bad == values.end()) return;
  throw InputError(
      fmt::format("{}[{}] is {}; expected zero or more", name, bad - values.begin(), *bad));
}

}  // namespace

void require_finite(std::span<const double> values, std::size_t size, const char* name) {
  if (values.size() != size) {
    throw InputError(fmt::format("{} has {} values; expected {}", name, values.size(), size));
  }
  const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  throw InputError(
      fmt::format("{}[{}] is {}; expected a finite number", name, bad - values.begin(), *bad));
}

PressureSystem::PressureSystem(std::shared_ptr<const Graph> graph)
    : graph(std::move(graph)),
      conductance(edge_count()),
      drive(edge_count()),
      source(node_count()),
      storage(node_count()),
      datum(node_count()) {}

void PressureSystem::validate() const {
  require_finite(conductance, edge_count(), "conductance");
  require_finite(drive, edge_count(), "drive");
  require_finite(source, node_count(), "source");
  require_finite(storage, node_count(), "storage");
  require_finite(datum, node_count(), "datum");
  require_not_negative(conductance, "conductance");
  require_not_negative(storage, "storage");
  for (const Index node : fixed) {
    if (node >= 0 && node < node_count()) continue;
    throw InputError(
        fmt::format("fixed holds {}; expected nodes of 0 to {}", node, node_count() - 1));
  }
}

void PressureSystem::impose_fixed(std::span<double> pressure) const {
  for (const Index node : fixed) pressure[node] = datum[node];
}

double PressureSystem::darcy(std::span<const double> pressure, std::span<double> flux,
                             std::span<double> residual) const {
  double energy = parallel_sum(node_count(), [&](std::size_t begin, std::size_t end) {
    return storage_residual(*this, pressure.data(), residual.data(), begin, end);
  });
  energy += graph->scatter([&](Index begin, Index end) {
    return edge_residual(*this, pressure.data(), flux.data(), residual.data(), begin, end);
  });
  for (const Index node : fixed) residual[node] = 0.0;
  return energy;
}

std::vector<double> PressureSystem::darcy_flux(std::span<const double> pressure) const {
  std::vector<double> flux(edge_count()), residual(node_count());
  darcy(pressure, flux, residual);
  return flux;
}

void PressureSystem::stored(std::span<const double> pressure, std::span<double> stored) const {
  vector_each(node_count(), [&](Index i) { stored[i] = storage[i] * (pressure[i] - datum[i]); });
}

double PressureSystem::multiply(std::span<const double> x, std::span<double> product) const {
  double energy = parallel_sum(node_count(), [&](std::size_t begin, std::size_t end) {
    return storage_product(storage.data(), x.data(), product.data(), begin, end);
  });
  energy += graph->scatter([&](Index begin, Index end) {
    return edge_product(graph->edges().data(), conductance.data(), x.data(), product.data(), begin,
                        end);
  });
  for (const Index node : fixed) product[node] = 0.0;
  return energy;
}

std::vector<double> PressureSystem::imbalance(std::span<const double> flux,
                                              std::span<const double> stored) const {
  std::vector<double> net(node_count());
  net_inflow(*this, flux, stored, net);
  for (const Index node : fixed) net[node] = 0.0;
  return net;
}

double PressureSystem::relative_residual(std::span<const double> pressure) const {
  std::vector<double> flux(edge_count()), residual(node_count());
  const auto residual_norm = [&](std::vector<double> trial) {
    impose_fixed(trial);
    darcy(trial, flux, residual);
    return norm(residual);
  };
  return ratio(residual_norm({pressure.begin(), pressure.end()}),
               residual_norm(std::vector<double>(node_count())));
}

double PressureSystem::continuity_defect(std::span<const double> flux,
                                         std::span<const double> stored) const {
  Field<double> net(node_count());
  net_inflow(*this, flux, stored, net);
  double squared_sources = dot(source, source);
  double squared_outlets = 0.0;
  for (const Index node : fixed) {
    squared_outlets += net[node] * net[node];
    net[node] = 0.0;
  }
  const auto is_zero = [](double value) { return value == 0.0; };
  const bool only_sources = stored.empty() || std::ranges::all_of(stored, is_zero);
  if (only_sources && std::ranges::all_of(datum, is_zero) && std::ranges::all_of(drive, is_zero)) {
    LargeVector<double> free_source = source;
    for (const Index node : fixed) free_source[node] = 0.0;
    squared_sources = dot(free_source, free_source);
    if (squared_sources > 0.0) return norm(net) / std::sqrt(squared_sources);
  }
  double largest = std::max({squared_sources, squared_outlets, dot(stored, stored)});
  const double defect = norm(net);
  if (defect > 1e-14 * std::sqrt(largest)) {
    // Little enters or leaves: the measure is the flux inside, or its floor.
    const double typical = std::sqrt(dot(conductance, conductance) / std::max(1, edge_count()));
    largest = std::max(
        {largest, dot(flux, flux) / std::max(1, edge_count()), flux_floor * flux_floor * typical});
  }
  return ratio(defect, std::sqrt(largest));
}

double PressureSystem::energy_norm(std::span<const double> flux) const {
  double energy = 0.0;
  for (Index e = 0; e < edge_count(); ++e) {
    if (conductance[e] > 0.0) energy += flux[e] * flux[e] / conductance[e];
  }
  return std::sqrt(energy);
}

}  // namespace porograph
