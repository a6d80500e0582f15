#include "learning/generate/reservoir.hpp"

#include <algorithm>
#include <numeric>

#include "physics/fluxes.hpp"
#include "physics/tables.hpp"

namespace porograph {
namespace {

constexpr double producer_pressure = 100.0 * units::bar;
constexpr double highest_pressure = 1e6 * units::bar;

double patch_volume(const Grid& grid, const WellPatch& well) {
  double volume = 0.0;
  for (const Index cell : well.cells) volume += grid.pore_volume[cell];
  return volume;
}

/// An injector's perforations resist flow, so that it spreads nearly by pore volume. A producer's
/// do not, so that its cells are nearly at its pressure.
WellSettings to_well(const Grid& grid, const WellPatch& patch) {
  const double typical =
      std::accumulate(grid.transmissibility.begin(), grid.transmissibility.end(), 0.0) /
      static_cast<double>(grid.faces.size());
  const double volume = patch_volume(grid, patch);
  WellSettings well{.name = patch.name};
  well.injector = patch.injector;
  well.pressure_limit = patch.injector ? highest_pressure : producer_pressure;
  for (const Index cell : patch.cells) {
    const double factor = patch.injector ? 0.5 * grid.pore_volume[cell] / volume : 1000.0;
    well.completions.push_back(
        {cell, factor * typical, grid.depth[cell], static_cast<int>(well.completions.size()) + 1});
  }
  return well;
}

Schedule to_schedule(const Reservoir& reservoir) {
  Schedule schedule;
  Controls controls;
  for (const WellPatch& patch : reservoir.wells) {
    schedule.well_names.push_back(patch.name);
    controls.wells.push_back(to_well(reservoir.grid, patch));
  }
  std::shared_ptr<const Controls> current;
  for (int step = 0; step < reservoir.step_count(); ++step) {
    const std::vector<double>& rates = reservoir.controls[step];
    if (step == 0 || rates != reservoir.controls[step - 1]) {
      for (std::size_t well = 0; well < rates.size(); ++well) {
        WellSettings& settings = controls.wells[well];
        settings.status = rates[well] > 0.0 ? WellStatus::open : WellStatus::shut;
        if (settings.injector) settings.limits.water = rates[well];
      }
      current = std::make_shared<const Controls>(controls);
    }
    schedule.periods.push_back({(step + 1) * reservoir.time_step, current});
  }
  return schedule;
}

}  // namespace

const SaturationTable& Reservoir::table() {
  static const SaturationTable curves = corey_table(connate_water, residual_oil, 2.0);
  return curves;
}

double Reservoir::total_rate(int step) const {
  double total = 0.0;
  for (std::size_t well = 0; well < wells.size(); ++well) {
    if (wells[well].injector) total += controls[step][well];
  }
  return total;
}

PressureSystem Reservoir::system(int step, std::span<const double> saturation) const {
  const SaturationTable& curves = table();
  std::vector<double> mobility(saturation.size());
  std::ranges::transform(saturation, mobility.begin(), [&](double water) {
    return (curves_at(curves, water).value.permeability / viscosity).total();
  });
  PressureSystem result(graph);
  for (std::size_t e = 0; e < grid.faces.size(); ++e) {
    const auto [from, to] = grid.faces[e];
    result.conductance[e] =
        central_conductance(grid.transmissibility[e], mobility[from], mobility[to]);
  }
  for (std::size_t well = 0; well < wells.size(); ++well) {
    const double control = controls[step][well];
    if (control == 0.0) continue;
    const double volume = patch_volume(grid, wells[well]);
    for (const Index cell : wells[well].cells) {
      if (wells[well].injector) {
        result.source[cell] = control * grid.pore_volume[cell] / volume;
      } else {
        result.fixed.push_back(cell);
      }
    }
  }
  return result;
}

Case to_case(const Reservoir& reservoir, std::string name) {
  Case model;
  model.name = std::move(name);
  model.start = std::chrono::sys_days{std::chrono::year{2000} / 1 / 1};
  model.gravity = 0.0;
  model.grid = reservoir.grid;
  model.pvt[0].water = incompressible_liquid(Reservoir::viscosity.water);
  model.pvt[0].oil = incompressible_liquid(Reservoir::viscosity.oil);
  model.saturation_functions.tables = {Reservoir::table()};
  model.initial_pressure.assign(model.grid.cell_count(), producer_pressure);
  model.initial_saturation.assign(model.grid.cell_count(), Reservoir::initial_saturation);
  model.schedule = to_schedule(reservoir);
  return model;
}

}  // namespace porograph
