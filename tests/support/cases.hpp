#pragma once

#include <memory>
#include <string>

#include "case/case.hpp"
#include "core/random.hpp"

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
  model.pvt[0].water = Liquid::incompressible(units::centipoise);
  model.pvt[0].oil = Liquid::incompressible(5.0 * units::centipoise);
  model.saturation_functions.tables.push_back(SaturationTable::corey(0.0, 0.0, 2.0));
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
inline void add_periods(Case& model, int count, double days, const Operations& operations) {
  Schedule& schedule = model.schedule;
  schedule.well_names.clear();
  while (schedule.well_names.size() < operations.wells.size()) {
    schedule.well_names.push_back(std::to_string(schedule.well_names.size()));
  }
  const auto shared = std::make_shared<const Operations>(operations);
  for (int period = 0; period < count; ++period) {
    const double start = schedule.periods.empty() ? 0.0 : schedule.periods.back().end;
    schedule.periods.push_back({start + days * units::day, shared, {}, unlimited});
  }
}

}  // namespace porograph::testing
