#pragma once

#include <algorithm>
#include <vector>

#include "model/state.hpp"
#include "physics/aquifers.hpp"
#include "physics/fluxes.hpp"
#include "physics/wells.hpp"

// The equations of one time step, fully implicit. `step` solves them in two halves, pressure and
// then transport, with mobilities extrapolated: so it leaves a residual, which falls with its
// length.
namespace porograph {

/// What a step solves for.
template <class Number>
struct Unknowns {
  std::vector<Number> pressure;       ///< For each cell.
  std::vector<Number> saturation;     ///< For each cell.
  std::vector<Number> well_pressure;  ///< For each well.

  explicit Unknowns(const State& state)
      : pressure(state.pressure.begin(), state.pressure.end()),
        saturation(state.saturation.begin(), state.saturation.end()) {
    for (const WellState& well : state.wells) well_pressure.emplace_back(well.pressure);
  }
};

template <class Number>
struct Residual {
  /// For each cell, in surface m^3: what it holds, less what it held, plus what has left it.
  std::vector<PhasesOf<Number>> cells;
  /// For each well: its pressure less its limit in Pa, or its rate less its target in m^3/s.
  std::vector<Number> wells;
};

/// The equation of the limit that binds a well, whose perforations give `surface` and `flux` in
/// all. A share of a group's target is taken as `state` has it.
template <class Number>
Number control_residual(const WellSettings& settings, const WellState& state, Phases mean_shrinkage,
                        const Number& pressure, const PhasesOf<Number>& surface,
                        const Number& flux) {
  if (state.control == WellControl::pressure) return pressure - settings.pressure_limit;
  const Number along = settings.injector ? -1.0 : 1.0;
  for (const auto& [limit, kind, control] : kinds_of_limit) {
    if (state.control != control) continue;
    return along * measured_rate(kind, surface, mean_shrinkage) -
           own_limits(settings, mean_shrinkage).*limit;
  }
  return along * flux - state.flow / state.efficiency;
}

/// The residual of `unknowns` as the end of a step of length `duration` from `before`. Which limit
/// binds each well, which perforations are open and what the wellbores weigh are as in `after`.
template <class Number>
Residual<Number> residual(const Model& model, const Controls& controls, const State& before,
                          const State& after, const Unknowns<Number>& unknowns, double duration) {
  using Both = PhasesOf<Number>;
  const Grid& grid = model.grid;
  const auto& [pressure, saturation, well_pressure] = unknowns;
  Residual<Number> result;
  std::vector<CellFlowOf<Number>> cells;

  // Accumulation.
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    cells.push_back(cell_flow(model, cell, pressure[cell], saturation[cell]));
    result.cells.push_back(in_place(model, cell, pressure[cell], saturation[cell]) -
                           Both{before.in_place[cell].water, before.in_place[cell].oil});
  }

  // Faces.
  for (std::size_t face = 0; face < grid.faces.size(); ++face) {
    const auto [a, b] = grid.faces[face];
    const Both rate = surface_flux<Number>(
        grid.transmissibility[face], pressure[a] - pressure[b],
        fall_between(model.gravity, grid.depth[b] - grid.depth[a]), cells[a], cells[b]);
    result.cells[a] += duration * rate;
    result.cells[b] -= duration * rate;
  }

  // Aquifers.
  for (const AquiferInflow& inflow : aquifer_inflows(model, before, duration)) {
    const Number water_pressure = pressure[inflow.cell] - cells[inflow.cell].capillary_pressure;
    result.cells[inflow.cell].water -=
        duration * larger<Number>(inflow.rate(water_pressure), -inflow.most_outflow);
  }

  // Wells.
  result.wells.assign(after.wells.size(), 0.0);
  for (std::size_t well = 0; well < after.wells.size(); ++well) {
    const WellState& state = after.wells[well];
    if (state.completions.empty()) continue;
    std::vector<PerforationFlow<Number>> perforations;
    for (const CompletionState& completion : state.completions) {
      const CellFlowOf<Number>& cell = cells[completion.cell];
      const Number drawdown =
          pressure[completion.cell] - well_pressure[well] - (completion.pressure - state.pressure);
      const double factor = completion.blocked ? 0.0 : completion.factor;
      perforations.push_back({cell, perforation_conductance(factor, cell) * drawdown});
    }
    const Both mixture = wellbore_yield<Number>(controls.wells[well].injector, perforations);
    Both surface{0.0, 0.0};
    Number net = 0.0;
    for (std::size_t at = 0; at < perforations.size(); ++at) {
      const auto& [cell, flux] = perforations[at];
      const Both rate = flux * (flux > 0.0 ? cell_yield(cell) : mixture);
      result.cells[state.completions[at].cell] += state.efficiency * duration * rate;
      surface += rate;
      net += flux;
    }
    const Phases mean_shrinkage =
        shrinkage_at(model.pvt_of(state.completions.front().cell), before.mean_pressure);
    result.wells[well] = control_residual(controls.wells[well], state, mean_shrinkage,
                                          well_pressure[well], surface, net);
  }
  return result;
}

/// How far `after` is from solving the step of that length from `before`.
inline Residual<double> residual(const Model& model, const Controls& controls, const State& before,
                                 const State& after, double duration) {
  return residual(model, controls, before, after, Unknowns<double>(after), duration);
}

}  // namespace porograph
