#pragma once

#include <span>
#include <vector>

#include "numerics/graph/pressure_system.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph {

/// The paper's eq. 5 as a pressure equation: its Darcy flux is raw + W B' potential, so solving it
/// gives the balanced flux nearest to `raw` in W^-1. Closed edges carry nothing.
PressureSystem projection_system(const PressureSystem& system, std::span<const double> raw);

/// The exact projection. The solution's pressure is the potential.
PressureSolution project_exactly(const PressureSystem& system, std::span<const double> raw);

}  // namespace porograph
