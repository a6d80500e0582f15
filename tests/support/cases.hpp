#pragma once

#include <memory>
#include <string>

#include "core/random.hpp"
#include "model/case.hpp"
#include "physics/tables.hpp"

namespace porograph::testing {

inline constexpr double initial_pressure = 200.0 * units::bar;

/// A box of 10 m cubes of 100 mD and 20% porosity, with incompressible fluids of 1 and 5 cP,
/// quadratic curves and no gravity. Each face is multiplied by a lognormal factor.
inline Case box_case(Index nx, Index ny, Index nz, double log_deviation = 0.0) {
  constexpr double side = 10.0;
  Random random(1);
  Case model;
  model.gravity = 0.0;
  Grid& grid = model.grid;
  for (Index cell = 0; cell < nx * ny * nz; ++cell) {
    const Index layer = cell / (nx * ny);
    const Index row = cell / nx % ny;
    grid.pore_volume.push_back(0.2 * side * side * side);
    grid.depth.push_back(side * layer);
    grid.position.push_back(
        {static_cast<float>(side * (cell % nx)), static_cast<float>(side * row)});
    grid.porosity.push_back(0.2F);
    grid.permeability.push_back(static_cast<float>(100.0 * units::millidarcy));
    if (cell % nx + 1 < nx) grid.faces.push_back({cell, cell + 1});
    if (row + 1 < ny) grid.faces.push_back({cell, cell + nx});
    if (layer + 1 < nz) grid.faces.push_back({cell, cell + nx * ny});
  }
  grid.transmissibility.resize(grid.faces.size());
  for (double& value : grid.transmissibility) {
    value = 100.0 * units::millidarcy * side * std::exp(log_deviation * random.normal());
  }
  model.pvt[0].water = incompressible_liquid(units::centipoise);
  model.pvt[0].oil = incompressible_liquid(5.0 * units::centipoise);
  model.saturation_functions.tables.push_back(corey_table(0.0, 0.0, 2.0));
  model.initial_pressure.assign(grid.pore_volume.size(), initial_pressure);
  model.initial_saturation.assign(grid.pore_volume.size(), 0.0);
  return model;
}

inline WellSettings producer(const std::vector<Index>& cells, double pressure = initial_pressure) {
  WellSettings well;
  well.status = WellStatus::open;
  for (const Index cell : cells) {
    well.completions.push_back({cell, 1e-11, 0.0, static_cast<int>(well.completions.size())});
  }
  well.pressure_limit = pressure;
  return well;
}

/// With a rate in m^3/day.
inline WellSettings injector(const std::vector<Index>& cells, double rate,
                             double pressure = 1e4 * units::bar) {
  WellSettings well = producer(cells, pressure);
  well.injector = true;
  well.limits.water = rate / units::day;
  return well;
}

/// Appends `count` periods of `days` each.
inline void add_periods(Case& model, int count, double days, Controls controls) {
  Schedule& schedule = model.schedule;
  schedule.well_names.clear();
  for (WellSettings& well : controls.wells) {
    well.name = std::to_string(schedule.well_names.size());
    schedule.well_names.push_back(well.name);
  }
  const auto shared = std::make_shared<const Controls>(std::move(controls));
  for (int period = 0; period < count; ++period) {
    const double start = schedule.periods.empty() ? 0.0 : schedule.periods.back().end;
    schedule.periods.push_back({start + days * units::day, shared});
  }
}

inline void make_compressible(Case& model) {
  model.pvt[0].water = compressible_liquid(initial_pressure, 1.02, 4e-10, 1e-3, 0.0);
  model.pvt[0].oil = compressible_liquid(initial_pressure, 1.3, 2e-9, 5e-3, 0.0);
}

inline Case five_spot(Index side, Index layers) {
  Case model = box_case(side, side, layers, 1.0);
  model.gravity = units::gravity;
  make_compressible(model);
  const Index area = side * side;
  add_periods(model, 6, 30.0,
              {{injector({area / 2, area / 2 + area}, 0.4 * area * layers),
                producer({0}, 190 * units::bar), producer({area - 1}, 190 * units::bar),
                producer({side - 1, side - 1 + area}, 185 * units::bar)}});
  return model;
}

/// A five-spot with all that a state must carry: capillarity, a table of oil, an aquifer, a tracer,
/// a rate target, a group's, a well that closes, one that forbids crossflow, and changes of
/// control.
inline Case eventful_case() {
  constexpr Index side = 12;
  Case model = five_spot(side, 3);
  model.saturation_functions.tables = {SaturationTable({{0.15, {{0.0, 1.0}, 0.4 * units::bar}},
                                                        {0.4, {{0.1, 0.4}, 0.1 * units::bar}},
                                                        {0.8, {{0.7, 0.0}, 0.0}},
                                                        {1.0, {{1.0, 0.0}, 0.0}}})};
  std::ranges::fill(model.initial_saturation, 0.2);
  model.pvt[0].oil = tabulated_liquid(std::array{1e7, 2.01e7, 4e7}, std::array{1.33, 1.3, 1.27},
                                      std::array{4e-3, 5e-3, 6e-3});
  model.pvt[0].rock_compressibility = 4e-10;
  model.pvt[0].rock_reference_pressure = initial_pressure;
  model.aquifers.push_back(
      {1, FetkovichAquifer{1e-10, 1e-3}, 20.0, {}, 0, {{400, 0.5}, {420, 0.5}}});
  model.tracers.push_back({"A", {}});

  Controls controls = *model.schedule.periods[0].controls;
  controls.wells[0].tracer_concentration = {1.0};
  controls.wells[1].limits.oil = 20.0 / units::day;
  controls.wells[2].economic = {.most_water_cut = 0.5, .workover = EconomicLimits::Workover::well};
  controls.wells[3].crossflow = false;
  model.schedule.periods.clear();
  add_periods(model, 2, 30.0, controls);
  controls.wells[1].status = WellStatus::shut;
  add_periods(model, 1, 30.0, controls);
  controls.wells[1].status = WellStatus::open;
  controls.groups[0].production.liquid = 150.0 / units::day;
  add_periods(model, 2, 45.0, controls);
  return model;
}

}  // namespace porograph::testing
