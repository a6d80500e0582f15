#include "numerics/solver/projection.hpp"

#include <algorithm>

namespace porograph {

PressureSystem projection_system(const PressureSystem& system, std::span<const double> raw) {
  require_finite(raw, system.edge_count(), "flux");
  PressureSystem result = system;
  for (std::size_t e = 0; e < raw.size(); ++e) {
    result.drive[e] = system.conductance[e] > 0.0 ? raw[e] / system.conductance[e] : 0.0;
  }
  std::ranges::fill(result.datum, 0.0);
  return result;
}

PressureSolution project_exactly(const PressureSystem& system, std::span<const double> raw) {
  return PressureSolver().solve_exactly(projection_system(system, raw));
}

}  // namespace porograph
