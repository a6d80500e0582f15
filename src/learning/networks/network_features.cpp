#include "learning/networks/network_features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/vectors.hpp"

namespace porograph {
namespace {

enum NodeFeature : std::uint8_t {
  x,
  y,
  permeability,
  volume,
  saturation,
  source,
  injector,
  producer
};
/// The column of the hydraulic distance from the cells that a flag marks, less the flag's own.
constexpr int distance_offset = 2;
enum EdgeFeature : std::uint8_t { dx, dy, length, transmissibility, mobility };
static_assert(transmissibility == NetworkInput::log_transmissibility);

// These bring the outputs to about 1 on the paper's meshes.
constexpr double pressure_share = 0.25;
constexpr double flux_share = 0.0625;
/// The unit of rate for a network that is not equivariant.
constexpr double usual_rate = 1000.0 / units::day;

template <class Values>
void put_logarithms(const Values& values, nn::Matrix& features, int column) {
  double mean = 0.0;
  for (const double value : values) {
    mean += std::log(std::max(value, 1e-30)) / static_cast<double>(values.size());
  }
  const double typical = std::exp(mean);
  for (Index i = 0; i < std::ssize(values); ++i)
    features(i, column) = log_ratio(values[i], typical);
}

bool any_but_zero(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return value != 0.0; });
}

}  // namespace

NetworkEncoder::NetworkEncoder(const Grid& grid, NetworkDesign design) : design_(design) {
  input_.mesh = std::make_shared<const NetworkMesh>(grid, design.grouping);
  const auto& position = input_.mesh->position;
  nn::Matrix& nodes = input_.nodes = {grid.cell_count(), NetworkInput::node_features.size()};
  for (Index cell = 0; cell < nodes.rows(); ++cell) {
    nodes(cell, x) = position[cell][0];
    nodes(cell, y) = position[cell][1];
  }
  put_logarithms(grid.permeability, nodes, permeability);
  put_logarithms(grid.pore_volume, nodes, volume);

  nn::Matrix& edges =
      input_.edges = {static_cast<Index>(grid.faces.size()), NetworkInput::edge_features.size()};
  for (Index e = 0; e < edges.rows(); ++e) {
    const auto along = [&](int axis) {
      return 5.0F * (position[grid.faces[e].to][axis] - position[grid.faces[e].from][axis]);
    };
    edges(e, dx) = along(0);
    edges(e, dy) = along(1);
    edges(e, length) = std::hypot(along(0), along(1), along(2));
    edges(e, transmissibility) =
        log_ratio(grid.transmissibility[e], input_.mesh->typical_transmissibility);
  }
}

void NetworkEncoder::choose_base(const ReservoirStep& step, std::span<const double> base) {
  const PressureSystem& system = step.system;
  if (base.empty() && (any_but_zero(system.storage) || any_but_zero(system.drive))) {
    base = step.previous_pressure;
  }
  if (base.empty()) {
    double lowest = system.datum[system.fixed.empty() ? 0 : system.fixed.front()];
    for (const Index node : system.fixed) lowest = std::min(lowest, system.datum[node]);
    base_.assign(system.node_count(), lowest);
  } else {
    base_.assign(base.begin(), base.end());
  }
  system.impose_fixed(base_);
  base_flux_.resize(system.edge_count());
  residual_.resize(system.node_count());
  system.darcy(base_, base_flux_, residual_);
  fixed_.assign(system.node_count(), false);
  for (const Index node : system.fixed) fixed_[node] = true;
}

void NetworkEncoder::share_out_wells(const ReservoirStep& step) {
  const auto edges = step.system.graph->edges();
  const std::span<const double> conductance = step.system.conductance;
  const Index cells = step.grid.cell_count();
  well_conductance_.assign(step.system.node_count() - cells, 0.0);
  for (std::size_t e = step.grid.faces.size(); e < edges.size(); ++e) {
    well_conductance_[edges[e].to - cells] += conductance[e];
  }
  for (std::size_t e = step.grid.faces.size(); e < edges.size(); ++e) {
    const auto [cell, well] = edges[e];
    if (conductance[e] == 0.0) continue;
    residual_[cell] += residual_[well] * conductance[e] / well_conductance_[well - cells];
  }
}

/// Flags `cells`, and gives every cell its distance from them in hydraulic resistance.
void NetworkEncoder::mark(std::vector<Index>& marked, std::vector<Index>& cells, const Grid& grid,
                          int flag) {
  if (cells == marked) return;
  marked.swap(cells);
  LargeVector<double> resistance = grid.transmissibility;
  for (double& value : resistance) value = 1.0 / value;
  const ShortestPaths paths(input_.mesh->fine.graph, resistance, marked);
  double total = 0.0, reached = 0.0;
  for (const double distance : paths.distance) {
    if (std::isinf(distance)) continue;
    total += distance;
    ++reached;
  }
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    const double relative = total > 0.0 ? paths.distance[cell] * reached / total : 1.0;
    input_.nodes(cell, flag) = paths.distance[cell] == 0.0 ? 1.0F : 0.0F;
    input_.nodes(cell, flag + distance_offset) =
        static_cast<float>(2.0 * (std::min(relative, 4.0) - 1.0));
  }
}

void NetworkEncoder::mark_wells(const ReservoirStep& step) {
  const PressureSystem& system = step.system;
  const auto edges = system.graph->edges();
  for (const int flag : {injector, producer}) {
    const double sign = flag == injector ? 1.0 : -1.0;
    found_.clear();
    for (Index cell = 0; cell < step.grid.cell_count(); ++cell) {
      if (fixed_[cell] ? flag == producer : sign * system.source[cell] > 0.0)
        found_.push_back(cell);
    }
    // Beside wells, sources in cells are only what the last step left unbalanced.
    if (!well_conductance_.empty()) found_.clear();
    for (std::size_t e = step.grid.faces.size(); e < edges.size(); ++e) {
      const auto [cell, well] = edges[e];
      const double pushed = base_flux_[e] < 0.0 ? 1.0 : -1.0;
      const double rate = fixed_[well] ? pushed : system.source[well];
      if (system.conductance[e] > 0.0 && sign * rate > 0.0) found_.push_back(cell);
    }
    mark(flag == injector ? injectors_ : producers_, found_, step.grid, flag);
  }
}

const NetworkInput& NetworkEncoder::encode(const ReservoirStep& step,
                                           std::span<const double> base) {
  choose_base(step, base);
  share_out_wells(step);
  mark_wells(step);

  const Grid& grid = step.grid;
  double in = 0.0, out = 0.0;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    in += std::max(residual_[cell], 0.0);
    out -= std::min(residual_[cell], 0.0);
  }
  const double rate = design_.rate_equivariant ? std::max(in, out) : usual_rate;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    input_.nodes(cell, saturation) = static_cast<float>(4.0 * step.saturation[cell] - 1.0);
    input_.nodes(cell, source) =
        rate > 0.0 ? static_cast<float>(4.0 * residual_[cell] / rate) : 0.0F;
  }

  const auto conductance = std::span(step.system.conductance).first(grid.faces.size());
  const double total = std::accumulate(conductance.begin(), conductance.end(), 0.0);
  const double usual_mobility =
      total > 0.0
          ? total / std::accumulate(grid.transmissibility.begin(), grid.transmissibility.end(), 0.0)
          : 1.0;
  for (Index e = 0; e < input_.edges.rows(); ++e) {
    const double relative = conductance[e] / (grid.transmissibility[e] * usual_mobility);
    input_.edges(e, mobility) = static_cast<float>(std::min(relative, 10.0) - 1.0);
  }
  input_.flux_unit = flux_share * rate;
  input_.pressure_unit =
      total > 0.0 ? pressure_share * rate / (usual_mobility * input_.mesh->typical_transmissibility)
                  : 0.0;
  return input_;
}

void NetworkEncoder::decode(const ReservoirStep& step, nn::View pressure, nn::View flux,
                            Proposal& proposal) const {
  const PressureSystem& system = step.system;
  const auto edges = system.graph->edges();
  const Index cells = step.grid.cell_count();
  Field<double>& result = proposal.pressure;
  copy(base_, result);
  for (Index cell = 0; cell < cells; ++cell) result[cell] += input_.pressure_unit * pressure(cell);
  for (Index well = cells; well < system.node_count(); ++well) {
    const double conductance = well_conductance_[well - cells];
    if (conductance > 0.0) result[well] += residual_[well] / conductance;
  }
  for (std::size_t e = step.grid.faces.size(); e < edges.size(); ++e) {
    const auto [cell, well] = edges[e];
    if (system.conductance[e] == 0.0) continue;
    result[well] +=
        (result[cell] - base_[cell]) * system.conductance[e] / well_conductance_[well - cells];
  }
  system.impose_fixed(result);

  proposal.flux.resize(flux ? edges.size() : 0);
  for (Index e = 0; e < std::ssize(proposal.flux); ++e) {
    const double drop = result[edges[e].from] - result[edges[e].to] + system.drive[e];
    proposal.flux[e] = e < flux.rows && system.conductance[e] > 0.0
                           ? base_flux_[e] + input_.flux_unit * flux(e)
                           : system.conductance[e] * drop;
  }
}

}  // namespace porograph
