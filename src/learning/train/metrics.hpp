#pragma once

#include <span>

#include "learning/generate/rollout.hpp"
#include "numerics/graph/pressure_system.hpp"

// The paper's measures of error. Continuity defect and residual are PressureSystem's own.
namespace porograph {

/// |values - reference| / |reference| in 2-norms; zero if the two are equal.
double relative_error(std::span<const double> values, std::span<const double> reference);

/// The root-mean-square difference over the range that saturation can move in.
double saturation_error(std::span<const double> saturation, std::span<const double> reference,
                        double range = Reservoir::mobile_range);

/// The relative error of the field's oil rates over the steps.
double production_error(const Trajectory& trajectory, const Trajectory& reference);

/// |flux - exact| / |exact| in W^-1 (the paper's 5.1). For a balanced flux the difference is a pure
/// cycle, which no pressure could drive.
double darcy_cycle_defect(const PressureSystem& system, std::span<const double> flux,
                          std::span<const double> exact_flux);

/// The share of edges on which two fluxes point the same way, among those where `reference` is
/// above rounding; 1 if there are none.
double sign_agreement(std::span<const double> flux, std::span<const double> reference);

/// How far `scaled`, predicted at `factor` times the rates, is from `factor` times `base`.
double equivariance_violation(std::span<const double> base, std::span<const double> scaled,
                              double factor);

}  // namespace porograph
