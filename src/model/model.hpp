#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "model/aquifer.hpp"
#include "model/fluids.hpp"
#include "model/grid.hpp"
#include "model/saturation_functions.hpp"
#include "model/unit_system.hpp"

namespace porograph {

/// A passive tracer in the water.
struct Tracer {
  std::string name;
  std::vector<double> initial_concentration;  ///< For each cell, in each surface volume of water.
};

/// The reservoir, in SI: what never changes during a run.
struct Model {
  std::string name;
  UnitSystem units = metric_units;
  std::chrono::sys_seconds start{};
  double gravity = units::gravity;

  Grid grid;
  std::vector<PvtRegion> pvt{PvtRegion{}};
  std::vector<std::uint16_t> pvt_region;  ///< For each cell; empty if all use the first.
  SaturationFunctions saturation_functions;
  std::vector<Aquifer> aquifers;
  std::vector<Tracer> tracers;

  std::vector<double> initial_pressure;    ///< Of the oil.
  std::vector<double> initial_saturation;  ///< Of the water.

  const PvtRegion& pvt_of(Index cell) const {
    return pvt[pvt_region.empty() ? 0 : pvt_region[cell]];
  }
};

}  // namespace porograph
