#include "transport/phase_lanes.hpp"

namespace porograph {

SaturationCurves::SaturationCurves(const SaturationFunctions& functions, Index cell_count)
    : functions_(&functions),
      cell_count_(cell_count),
      plain_(functions.region.empty() && functions.scaling.empty()) {
  for (const SaturationTable& table : functions.tables) {
    const auto exact = table.segments();
    std::vector<Segment>& rounded = segments_.emplace_back();
    for (std::size_t at = 0; at + 1 < exact.size(); ++at) {
      rounded.push_back(segment(exact[at].start, exact[at + 1].start, exact[at].point));
    }
  }
}

SaturationCurves::Segment SaturationCurves::segment(double start, double end,
                                                    const SaturationPoint& point) {
  const auto quad = [](double first, const SaturationValues& values) {
    return Quad{static_cast<float>(first), static_cast<float>(values.permeability.water),
                static_cast<float>(values.permeability.oil),
                static_cast<float>(values.capillary_pressure)};
  };
  return {quad(start, point.value), quad(end, point.slope)};
}

}  // namespace porograph
