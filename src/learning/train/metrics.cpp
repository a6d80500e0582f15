#include "learning/train/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/vectors.hpp"

namespace porograph {
namespace {

std::vector<double> oil_rates(const Trajectory& trajectory) {
  std::vector<double> rates(trajectory.steps.size());
  std::ranges::transform(trajectory.steps, rates.begin(),
                         [](const Snapshot& step) { return step.production.oil; });
  return rates;
}

}  // namespace

double relative_error(std::span<const double> values, std::span<const double> reference) {
  return ratio(norm(difference(values, reference)), norm(reference));
}

double saturation_error(std::span<const double> saturation, std::span<const double> reference,
                        double range) {
  return ratio(norm(difference(saturation, reference)),
               range * std::sqrt(static_cast<double>(reference.size())));
}

double production_error(const Trajectory& trajectory, const Trajectory& reference) {
  return relative_error(oil_rates(trajectory), oil_rates(reference));
}

double darcy_cycle_defect(const PressureSystem& system, std::span<const double> flux,
                          std::span<const double> exact_flux) {
  return ratio(system.energy_norm(difference(flux, exact_flux)), system.energy_norm(exact_flux));
}

double sign_agreement(std::span<const double> flux, std::span<const double> reference) {
  double largest = 0.0;
  for (const double value : reference) largest = std::max(largest, std::abs(value));
  int flowing = 0, agreeing = 0;
  for (std::size_t e = 0; e < flux.size(); ++e) {
    if (std::abs(reference[e]) <= 1e-12 * largest) continue;
    ++flowing;
    if (flux[e] * std::copysign(1.0, reference[e]) > 0.0) ++agreeing;
  }
  return flowing == 0 ? 1.0 : static_cast<double>(agreeing) / flowing;
}

double equivariance_violation(std::span<const double> base, std::span<const double> scaled,
                              double factor) {
  std::vector<double> expected(base.begin(), base.end());
  for (double& value : expected) value *= factor;
  return relative_error(scaled, expected);
}

}  // namespace porograph
