#pragma once

#include <span>

#include "model/saturation_functions.hpp"
#include "numerics/certificate/certificate.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// The paper's eq. 2, for incompressible flow on a graph whose nodes are all cells:
///
///     PV_i dS_i/dt + (net outflow of f(S upwind) F)_i = (water source)_i
///
/// Positive sources inject water. Negative ones, and whatever gathers at a fixed node, leave at the
/// cell's own fractional flow f. A step is cut into as many parts as stability needs.
class ExplicitUpwind {
 public:
  /// Volumes over one step.
  struct Moved {
    double injected = 0.0;
    Phases produced;
    double clipped = 0.0;  ///< Water added or removed to keep within the table's saturations.
  };

  /// Keeps a view of `table` and `pore_volume`.
  ExplicitUpwind(const SaturationTable& table, Phases viscosity,
                 std::span<const double> pore_volume);

  Moved advance(const PressureSystem& system, const BalancedFlux& flux, double duration,
                std::span<double> saturation) const;

  /// For audits only: shows what a flux that does not balance would do.
  Moved advance_unbalanced(const PressureSystem& system, std::span<const double> flux,
                           double duration, std::span<double> saturation) const;

 private:
  double fractional_flow(double saturation) const;
  /// The parts are short enough for outflows of up to `most_outflow`.
  Moved move(const PressureSystem& system, std::span<const double> flux, double most_outflow,
             double duration, std::span<double> saturation) const;

  const SaturationTable* table_;
  Phases viscosity_;
  std::span<const double> pore_volume_;
  double steepest_slope_ = 0.0;  ///< Of f.
};

}  // namespace porograph
