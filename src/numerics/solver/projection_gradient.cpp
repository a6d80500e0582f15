#include "numerics/solver/projection_gradient.hpp"

#include <algorithm>

#include "core/vectors.hpp"

namespace porograph {

// The projection P is orthogonal in W^-1, so its transpose is W^-1 P W.
std::vector<double> projection_gradient(const PressureSystem& system, PressureSolver& solver,
                                        std::span<const double> gradient) {
  require_finite(gradient, system.edge_count(), "gradient");
  PressureSystem adjoint = system;
  adjoint.drive.assign(gradient.begin(), gradient.end());
  std::ranges::fill(adjoint.source, 0.0);
  std::ranges::fill(adjoint.datum, 0.0);
  adjoint.flux_floor = adjoint.energy_norm(adjoint.darcy_flux(adjoint.datum));
  std::vector<double> result = to_vector(solver.solve_exactly(adjoint).flux.edges());
  for (std::size_t e = 0; e < result.size(); ++e) {
    if (system.conductance[e] > 0.0) result[e] /= system.conductance[e];
  }
  return result;
}

}  // namespace porograph
