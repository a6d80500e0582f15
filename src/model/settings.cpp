#include "model/settings.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace porograph {

Settings Settings::strict() {
  return {.tolerance = 1e-7,
          .linearisation_tolerance = 1e-5,
          .most_linearisations = 12,
          .target_tolerance = 1e-5,
          .most_retargets = 40,
          .most_transports = 30,
          .settled_share = 4e-6F,
          .capillary_settled_share = 4e-6F,
          .first_sweep_step = 1e-5F,
          .later_sweep_step = 1e-5F,
          .most_sweeps = 20'000,
          .most_revisits = 1000.0};
}

void Settings::validate() const {
  validate_tolerance(tolerance);
  if (step_scale >= 1e-3 && step_scale <= 1.0) return;
  throw InputError(fmt::format("the step scale is {}; expected 0.001 to 1", step_scale));
}

}  // namespace porograph
