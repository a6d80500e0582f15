#pragma once

#include <span>
#include <vector>

#include "numerics/solver/pressure_solver.hpp"

namespace porograph {

/// Turns a gradient with respect to an exactly projected flux into one with respect to the raw
/// flux.
std::vector<double> projection_gradient(const PressureSystem& system, PressureSolver& solver,
                                        std::span<const double> gradient);

}  // namespace porograph
