#pragma once

#include "case/fluids.hpp"

namespace porograph {

/// The water in a total flux F from cell a to cell b, with its derivatives.
struct WaterFlux {
  double value;
  Phases by_mobility;  ///< Of whichever cell is upwind for that phase.
  double by_pull;
  bool water_from_a;
  bool oil_from_a;
};

/// Fw = lw (F + lo G) / (lw + lo), where the pull G is the transmissibility times what gravity and
/// capillarity add to water's drive over oil's. Each phase takes its mobility l from the cell that
/// it leaves (Brenier and Jaffre, 1991), which makes the flux monotone.
inline WaterFlux water_flux(double total, double pull, Phases a, Phases b) {
  const bool pulled_to_b = pull >= 0.0;
  const bool water_from_a = total + (pulled_to_b ? b.oil : a.oil) * pull > 0.0;
  const bool oil_from_a = total - (pulled_to_b ? a.water : b.water) * pull > 0.0;
  const double water = water_from_a ? a.water : b.water;
  const double oil = oil_from_a ? a.oil : b.oil;
  const double inverse = 1.0 / (water + oil + 1e-100);
  const double fraction = water * inverse;
  const double drive = total + oil * pull;
  return {fraction * drive,
          {(1.0 - fraction) * inverse * drive, fraction * inverse * (water * pull - total)},
          fraction * oil,
          water_from_a,
          oil_from_a};
}

}  // namespace porograph
