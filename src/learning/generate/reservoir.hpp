#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// The paper's well: cells that share an injection rate by pore volume, or are held at p = 0.
struct WellPatch {
  std::string name;
  bool injector = false;
  std::vector<Index> cells;
};

/// One of the paper's reservoirs, in SI: a flat layer of incompressible oil and water.
struct Reservoir {
  static constexpr double connate_water = 0.15;
  static constexpr double residual_oil = 0.15;
  static constexpr double mobile_range = 1.0 - connate_water - residual_oil;
  static constexpr double initial_saturation = 0.2;
  static constexpr Phases viscosity{1e-3, 5e-3};
  /// Quadratic Corey curves.
  static const SaturationTable& table();

  std::string suite;
  std::uint64_t seed = 0;
  Grid grid;
  std::shared_ptr<const Graph> graph;  ///< The grid's cells and faces.
  std::vector<WellPatch> wells;
  double time_step = 1.25 * units::day;
  /// For each step and well: an injector's rate, m^3/s; 1 for an open producer, 0 for a shut one.
  std::vector<std::vector<double>> controls;

  int step_count() const { return static_cast<int>(controls.size()); }
  /// The paper's Q.
  double total_rate(int step) const;
  /// The paper's eq. 1, with the mean of its two cells' total mobilities on each face.
  PressureSystem system(int step, std::span<const double> saturation) const;
};

/// The reservoir for the deck engine. Each patch becomes a well with one bottom-hole pressure, the
/// producers' being 100 bar, and each step a report date.
Case to_case(const Reservoir& reservoir, std::string name);

}  // namespace porograph
