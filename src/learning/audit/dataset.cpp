#include "learning/audit/dataset.hpp"

#include <utility>

#include "core/vectors.hpp"
#include "engine/simulation.hpp"
#include "learning/generate/rollout.hpp"

namespace porograph::audit {
namespace {

/// Of the run that moves the water; each recorded equation is then solved to rounding.
constexpr double reference_tolerance = 1e-6;

void record_water(const Case& model, const State& state, Dataset::Step& step) {
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) {
    step.water_capacity.push_back(state.in_place[cell].water > 0.0
                                      ? state.in_place[cell].water / state.saturation[cell]
                                      : pore_volume(model, cell, state.pressure[cell]));
  }
  step.injected = state.field_total().injected;
}

/// Wells touch only cells, so one Jacobi step from zero balances each.
void add_well_pressures(const PressureSystem& system, const Grid& grid,
                        std::vector<double>& pressure) {
  pressure.resize(system.node_count());
  std::vector<double> flux(system.edge_count()), residual(pressure.size());
  system.darcy(pressure, flux, residual);
  std::vector<double> diagonal = to_vector(system.storage);
  for (std::size_t e = grid.faces.size(); e < flux.size(); ++e) {
    diagonal[system.graph->edges()[e].from] += system.conductance[e];
    diagonal[system.graph->edges()[e].to] += system.conductance[e];
  }
  for (Index well = grid.cell_count(); well < system.node_count(); ++well) {
    if (diagonal[well] > 0.0) pressure[well] = residual[well] / diagonal[well];
  }
}

}  // namespace

Dataset make_dataset(Reservoir reservoir, std::string name) {
  Dataset dataset{std::move(name), std::make_shared<const Grid>(reservoir.grid)};
  Trajectory reference = reference_rollout(reservoir);
  for (int step = 0; step < reservoir.step_count(); ++step) {
    Snapshot& now = reference.steps[step];
    const bool last = step + 1 == reservoir.step_count();
    dataset.steps.push_back(
        {{dataset.grid, std::move(now.system), std::move(now.saturation), step,
          (step + 1) * reservoir.time_step, reservoir.time_step},
         {std::move(now.pressure), std::move(now.flux),
          last ? reference.final_saturation : reference.steps[step + 1].saturation}});
  }
  dataset.reservoir = std::move(reservoir);
  return dataset;
}

Dataset make_dataset(const std::shared_ptr<const Case>& model, const Monitor& monitor) {
  Dataset dataset{model->name, {model, &model->grid}};
  SimulationOptions options;
  options.settings.tolerance = reference_tolerance;
  options.monitor = monitor;
  Simulation simulation(model, std::move(options));
  const State& state = simulation.state();
  PressureSolver solver;
  for (int period = 0; !simulation.finished(); ++period) {
    std::vector<double> saturation = to_vector(state.saturation);
    const double start = state.time;
    simulation.advance();
    const FlowStep last = simulation.last_step();
    const auto previous = last.problem.previous_pressure;
    const PressureSolution& exact =
        solver.solve_exactly(last.problem.system, last.solution.pressure);
    dataset.steps.push_back(
        {{dataset.grid, last.problem.system, std::move(saturation), period, state.time,
          state.time - start, std::vector(previous.begin(), previous.end())},
         {to_vector(exact.pressure), to_vector(exact.flux.edges()), to_vector(state.saturation)}});
    record_water(*model, state, dataset.steps.back());
  }
  return dataset;
}

void complete(const PressureSystem& system, const Grid& grid, Prediction& prediction) {
  auto& [pressure, flux, saturation, reverse_flux] = prediction;
  const std::size_t cells = grid.cell_count();
  require_finite(pressure, pressure.size() == cells ? cells : system.node_count(), "pressure");
  if (std::ssize(pressure) < system.node_count()) add_well_pressures(system, grid, pressure);
  system.impose_fixed(pressure);
  if (!saturation.empty()) require_finite(saturation, cells, "saturation");
  if (flux.empty()) return;
  const std::size_t faces = grid.faces.size();
  if (std::ssize(flux) == 2 * system.edge_count()) {
    reverse_flux.assign(flux.begin() + system.edge_count(), flux.end());
    reverse_flux.resize(faces);
    flux.resize(system.edge_count());
  }
  if (!reverse_flux.empty()) require_finite(reverse_flux, faces, "reverse_flux");
  require_finite(flux, flux.size() == faces ? faces : system.edge_count(), "flux");
  if (std::ssize(flux) < system.edge_count()) {
    const std::vector<double> darcy = system.darcy_flux(pressure);
    flux.insert(flux.end(), darcy.begin() + std::ssize(flux), darcy.end());
  }
}

}  // namespace porograph::audit
