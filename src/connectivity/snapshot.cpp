#include "connectivity/snapshot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "connectivity/wells.hpp"
#include "core/memory.hpp"
#include "core/vectors.hpp"

namespace porograph {
namespace {

/// Each well's limits are judged this long after it starts.
constexpr double settling_time = 30.0 * units::day;
/// Lets the wells of a single-phase stand-in meet rates that do not balance.
constexpr double stand_in_compressibility = 1e-4 / units::bar;

/// Where nothing flows, the error asked for is no less than this drop on every edge, in Pa.
constexpr double pressure_resolution = 1e-6;

/// Net reservoir rates, positive into the wells.
std::vector<double> well_rates(const Grid& grid, const FlowSnapshot& flow) {
  std::vector<double> rates(flow.wells.size());
  const auto edges = flow.system.graph->edges();
  for (std::size_t e = grid.faces.size(); e < edges.size(); ++e) {
    rates[edges[e].to - grid.cell_count()] += flow.flux[e];
  }
  return rates;
}

/// Replaces the flux by the solution of `flow.system`. Surface rates follow it.
void solve(const Grid& grid, FlowSnapshot& flow, std::span<const double> guess, double bound) {
  const std::vector<double> before = well_rates(grid, flow);
  PressureSystem& system = flow.system;
  const double conductance = std::reduce(system.conductance.begin(), system.conductance.end());
  system.flux_floor = pressure_resolution / bound * std::sqrt(conductance);
  flow.flux = to_vector(PressureSolver().solve(system, bound, guess).flux.edges());
  const std::vector<double> after = well_rates(grid, flow);
  for (std::size_t n = 0; n < flow.wells.size(); ++n) {
    const double ratio = before[n] * after[n] > 0.0 ? after[n] / before[n] : 0.0;
    flow.wells[n].produced = ratio * flow.wells[n].produced;
    flow.wells[n].water_injected *= ratio;
  }
}

struct Compartment {
  double pore_volume = 0.0;
  double net_production = 0.0;
  double on_pressure = 0.0;  ///< The gross rate of the wells on pressure control.
  bool injects = false;
  bool produces = false;
  bool produces_on_rate = false;

  bool can_be_steady() const {
    return injects && produces && (!produces_on_rate || on_pressure > std::abs(net_production));
  }
};

/// Takes storage out of `flow.system`, as `initial_flow` describes. Returns whether all is steady.
bool remove_storage(const Grid& grid, FlowSnapshot& flow, std::span<const double> pressure) {
  PressureSystem& system = flow.system;
  const std::vector<Index> part =
      compartments(system.node_count(), system.graph->edges(), system.conductance);
  const std::vector<double> rates = well_rates(grid, flow);
  const Index cells = grid.cell_count();
  std::vector<Compartment> parts(std::ranges::max(part) + 1);
  for (Index cell = 0; cell < cells; ++cell)
    parts[part[cell]].pore_volume += flow.pore_volume[cell];
  for (std::size_t n = 0; n < rates.size(); ++n) {
    const FlowSnapshot::Well& well = flow.wells[n];
    Compartment& compartment = parts[part[cells + n]];
    compartment.net_production += rates[n];
    if (!well.open || rates[n] == 0.0) continue;
    if (well.on_pressure) compartment.on_pressure += std::abs(rates[n]);
    (well.injector ? compartment.injects : compartment.produces) = true;
    if (!well.injector && !well.on_pressure) compartment.produces_on_rate = true;
  }

  std::ranges::fill(system.storage, 0.0);
  std::erase_if(system.fixed, [&](Index node) { return !parts[part[node]].can_be_steady(); });
  std::vector<bool> anchored(parts.size());
  bool steady = true;
  for (Index node = 0; node < system.node_count(); ++node) {
    const Compartment& compartment = parts[part[node]];
    system.source[node] = node < cells ? 0.0 : -rates[node - cells];
    if (compartment.can_be_steady()) continue;
    steady = steady && compartment.net_production == 0.0;
    if (node < cells) {
      system.source[node] =
          compartment.net_production * flow.pore_volume[node] / compartment.pore_volume;
    }
    if (anchored[part[node]]) continue;
    anchored[part[node]] = true;
    system.fixed.push_back(node);
    system.datum[node] = pressure[node];
  }
  std::ranges::sort(system.fixed);
  return steady;
}

FlowSnapshot snapshot_of(const Simulation& simulation, const FlowStep& step,
                         const Controls& controls, std::span<const WellState> wells) {
  const State& state = simulation.state();
  FlowSnapshot flow;
  flow.system.graph = step.problem.system.graph;
  flow.flux = to_vector(step.solution.flux.edges());
  flow.pore_volume = pore_volumes(simulation.model(), state.pressure);
  flow.saturation = to_vector(state.saturation);
  flow.basis = "the simulated flow of the time step that ends at that date";
  for (std::size_t n = 0; n < wells.size(); ++n) {
    const WellState& well = wells[n];
    const WellSettings& settings = controls.wells[n];
    // An injector that its pressure limit keeps from flowing is still listed.
    const bool idle = settings.injector && settings.status == WellStatus::open;
    flow.wells.push_back({.name = settings.name,
                          .open = well.status == WellStatus::open || idle,
                          .injector = settings.injector,
                          .on_pressure = well.control == WellControl::pressure,
                          .produced = well.efficiency * well.rate.produced,
                          .water_injected = well.efficiency * well.rate.injected});
    for (const CompletionState& completion : well.completions) {
      flow.wells.back().cells.push_back(completion.cell);
    }
  }
  return flow;
}

}  // namespace

FlowSnapshot snapshot_of(const Simulation& simulation) {
  const State& state = simulation.state();
  return snapshot_of(simulation, simulation.last_step(), *state.controls, state.wells);
}

FlowSnapshot present_flow(const Simulation& simulation, double bound) {
  const FlowStep step = simulation.last_step();
  FlowSnapshot flow = snapshot_of(simulation);
  flow.system = step.problem.system;
  solve(simulation.model().grid, flow, step.solution.pressure, bound);
  return flow;
}

FlowSnapshot initial_flow(const std::shared_ptr<const Case>& model, double bound) {
  FlowSnapshot flow;
  std::vector<double> pressure;
  {
    Simulation simulation(model);
    const Probe step = simulation.probe(settling_time);
    flow = snapshot_of(simulation, step, simulation.controls(), step.wells);
    pressure = to_vector(step.solution.pressure);
    flow.system = std::move(simulation).take_system();
  }
  release_freed_memory(model->grid.cell_count());
  if (!model->aquifers.empty()) {
    flow.basis = "the flow a month after the wells start, with its aquifers";
  } else if (remove_storage(model->grid, flow, pressure)) {
    flow.basis = "the steady flow that the wells' controls lead to";
  } else {
    flow.basis =
        "the pseudo-steady flow at the wells' rates, with storage making up the difference";
  }
  solve(model->grid, flow, pressure, bound);
  return flow;
}

FlowSnapshot single_phase_flow(const Case& model, std::size_t period, double bound) {
  auto copy = std::make_shared<Case>(model);
  copy->schedule.periods = {model.schedule.periods[period]};
  for (PvtRegion& region : copy->pvt) {
    region.rock_compressibility = stand_in_compressibility;
    region.rock_reference_pressure = model.initial_pressure.front();
  }
  FlowSnapshot flow = initial_flow(copy, bound);
  flow.basis = "single-phase flow on the deck's grid with its wells: " + flow.basis;
  flow.saturation.clear();
  for (FlowSnapshot::Well& well : flow.wells) {
    well.produced = {connectivity::undefined, connectivity::undefined};
    well.water_injected = connectivity::undefined;
  }
  return flow;
}

}  // namespace porograph
