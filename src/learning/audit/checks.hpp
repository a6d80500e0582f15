#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <string_view>

#include "model/schedule.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph::audit {

enum class Check {
  relative_bound,
  scaled_bound,
  flux_error,
  pressure_error,
  residual,
  antisymmetry,
  orientation,
  continuity,
  darcy_cycle,
  sign_agreement,
  rate_equivariance,
  saturation_bounds,
  mass_balance,
  rollout_error,
};

struct CheckDescription {
  std::string_view name;
  std::string_view title;
  std::string_view meaning;
  double limit = unlimited;  ///< By default; an infinite one is never broken.
  bool higher_is_better = false;
};

/// What a law that holds by construction may miss by in single precision.
inline constexpr double single_rounding = 1e-5;

/// In the order of Check.
inline constexpr std::array<CheckDescription, 14> checks{{
    {"relative_bound", "Guaranteed error bound",
     "A proven limit on the relative flux error, which needs no reference solution. There is none "
     "if the bound is larger than the flux.",
     default_tolerance},
    {"scaled_bound", "Bound over exact flux",
     "The same bound over the norm of the exact flux, which stays finite for a poor model."},
    {"flux_error", "Flux error",
     "The true relative error of the balanced flux, in the norm of the bound."},
    {"pressure_error", "Pressure error", "The true relative error of the pressure."},
    {"residual", "Residual", "What the pressure leaves of its equation: |A p - b| / |b|."},
    {"antisymmetry", "Antisymmetry",
     "How far the flux back through a face is from minus the flux forth. With one flux for each "
     "face, it is zero by construction.",
     single_rounding},
    {"orientation", "Face orientation",
     "How far the flux is from changing sign when each face is listed the other way round."},
    {"continuity", "Local continuity", "The flux's imbalance in the cells, over the sources.",
     single_rounding},
    {"darcy_cycle", "Darcy-cycle defect",
     "The part of the flux that runs in circles, which no pressure could drive.",
     default_tolerance},
    {"sign_agreement", "Sign agreement",
     "The share of edges on which the flux points the right way.", -unlimited, true},
    {"rate_equivariance", "Rate equivariance",
     "How far pressure and flux are from doubling when all that drives the flow doubles.",
     single_rounding},
    {"saturation_bounds", "Saturation bounds",
     "The furthest that a predicted saturation lies outside its range.", single_rounding},
    {"mass_balance", "Mass balance",
     "Water gained or lost in the model's own rollout, over the water injected.", 1e-3},
    {"rollout_error", "Rollout error",
     "The RMS error of saturation at the end of the model's own rollout, over its range."},
}};

/// A value for each check.
template <class Value>
struct ByCheck : std::array<Value, checks.size()> {
  using std::array<Value, checks.size()>::operator[];
  Value& operator[](Check check) { return (*this)[static_cast<std::size_t>(check)]; }
  const Value& operator[](Check check) const { return (*this)[static_cast<std::size_t>(check)]; }
};

using Limits = std::map<std::string, double>;

/// The default limits, with those named changed. Throws InputError for an unknown name or NaN.
ByCheck<double> limits_with(const Limits& changes);

/// Whether `a` is a worse result than `b` on a check.
inline bool worse(std::size_t check, double a, double b) {
  return checks[check].higher_is_better ? a < b : a > b;
}

}  // namespace porograph::audit
