#include "physics/wells.hpp"

#include <cmath>
#include <numbers>

namespace porograph {

double connection_factor(const std::array<double, 3>& size,
                         const std::array<double, 3>& permeability, int axis, double diameter,
                         double skin) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  if (permeability[a] * permeability[b] == 0.0) return 0.0;
  // The radius at which steady radial flow has the cell's pressure.
  const double ratio = std::sqrt(permeability[b] / permeability[a]);
  const double radius = 0.28 * std::sqrt(ratio * size[a] * size[a] + size[b] * size[b] / ratio) /
                        (std::sqrt(ratio) + 1.0 / std::sqrt(ratio));
  return 2.0 * std::numbers::pi * std::sqrt(permeability[a] * permeability[b]) * size[axis] /
         (std::log(2.0 * radius / diameter) + skin);
}

void wellbore_heads(const Model& model, const WellSettings& settings, double bottom_hole_pressure,
                    std::span<const Completion> completions,
                    std::span<const PerforationFlow<double>> perforations,
                    std::span<double> heads) {
  const Phases mixed = well_yield(settings.injector, perforations);
  std::vector<Phases> through(perforations.size() + 1);
  for (std::size_t at = perforations.size(); at-- > 0;) {
    const auto& [cell, flux] = perforations[at];
    through[at] = through[at + 1] + flux * (flux > 0.0 ? cell_yield(cell) : mixed);
  }
  double head = 0.0;
  double depth = settings.reference_depth;
  for (std::size_t at = 0; at < perforations.size(); ++at) {
    Phases surface{std::abs(through[at].water), std::abs(through[at].oil)};
    if (surface.total() == 0.0) surface = mixed;
    const PvtRegion& pvt = model.pvt_of(completions[at].cell);
    const double density = (surface * pvt.surface_density).total() /
                           (surface / shrinkage_at(pvt, bottom_hole_pressure + head)).total();
    heads[at] = head += density * model.gravity * (completions[at].depth - depth);
    depth = completions[at].depth;
  }
}

RateLimits own_limits(const WellSettings& settings, Phases mean_shrinkage) {
  RateLimits limits = settings.limits;
  if (settings.matches_observed_voidage)
    limits.reservoir = measured_rate(RateKind::reservoir, settings.observed_rate, mean_shrinkage);
  return limits;
}

}  // namespace porograph
