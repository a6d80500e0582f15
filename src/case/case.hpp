#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "case/aquifer.hpp"
#include "case/fluids.hpp"
#include "case/saturation_functions.hpp"
#include "case/schedule.hpp"
#include "core/index.hpp"
#include "core/units.hpp"

namespace porograph {

/// Where the cells lie in a deck's box of nx by ny by nz.
struct CartesianLayout {
  std::array<Index, 3> size{};
  std::vector<Index> box_index;  ///< i + nx (j + ny k) for each cell, rising.

  std::array<Index, 3> ijk(Index cell) const {
    const Index at = box_index[cell];
    return {at % size[0], at / size[0] % size[1], at / (size[0] * size[1])};
  }
};

/// The active cells and the faces between them.
struct Grid {
  std::vector<double> pore_volume;             ///< Above zero; at the rock's reference pressure.
  std::vector<double> depth;                   ///< Of the centre, positive downwards.
  std::vector<std::array<float, 2>> position;  ///< x and y of the centre.
  std::vector<float> porosity;
  std::vector<float> permeability;  ///< Horizontal geometric mean, m^2; for features and maps only.

  /// Neighbours, faults and pinch-outs alike, with `from` < `to`, sorted by `from` and then `to`.
  std::vector<Edge> faces;
  std::vector<double> transmissibility;  ///< Above zero, m^3.

  std::optional<CartesianLayout> layout;  ///< Absent for unstructured meshes.

  Index cell_count() const { return static_cast<Index>(pore_volume.size()); }
};

/// The units of a case's files: the size of each in SI, and its label.
struct UnitSystem {
  struct Unit {
    double size;
    std::string_view label;
  };
  std::string_view name;
  Unit length, pressure, surface_volume, reservoir_volume;
};
inline constexpr UnitSystem metric_units{
    "METRIC", {1.0, "m"}, {units::bar, "bar"}, {1.0, "sm3"}, {1.0, "rm3"}};
inline constexpr UnitSystem field_units{"FIELD",
                                        {units::foot, "ft"},
                                        {units::psi, "psi"},
                                        {units::barrel, "stb"},
                                        {units::barrel, "rb"}};

/// A passive tracer in the water.
struct Tracer {
  std::string name;
  std::vector<double> initial_concentration;  ///< For each cell, in each surface volume of water.
};

/// All that decides a forecast, in SI.
struct Case {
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
  Schedule schedule;

  const PvtRegion& pvt_of(Index cell) const {
    return pvt[pvt_region.empty() ? 0 : pvt_region[cell]];
  }
};

}  // namespace porograph
