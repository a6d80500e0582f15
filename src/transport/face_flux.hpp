#pragma once

#include "transport/phase_lanes.hpp"

namespace porograph {

/// Keeps a sum of mobilities, in 1/(Pa s), or of volumes, in m^3, from being zero.
inline constexpr float negligible = 1e-18F;

/// How a total flux F from cell a to cell b divides between the phases.
struct FaceFlux {
  PhaseLanes value;
  PhaseLanes water_by_mobility;  ///< The derivative by the mobility of each phase's upwind cell.
  Lanes water_by_pull;
  PhaseMask from_a;
};

/// Fw = lw (F + lo G) / (lw + lo), where the pull G is the transmissibility times what gravity and
/// capillarity add to water's drive over oil's. Each phase takes its mobility l from the cell that
/// it leaves (Brenier and Jaffre, 1991), which makes the flux monotone.
inline FaceFlux face_flux(Lanes total, Lanes pull, const PhaseLanes& a, const PhaseLanes& b) {
  const Mask pulled_to_b = pull >= 0.0F;
  const PhaseMask from_a{total + (pulled_to_b ? b.oil : a.oil) * pull > 0.0F,
                         total - (pulled_to_b ? a.water : b.water) * pull > 0.0F};
  const PhaseLanes mobility = from_a.choose(a, b);
  const Lanes inverse = 1.0F / (mobility.total() + negligible);
  const PhaseLanes fraction = inverse * mobility;
  const PhaseLanes drive{total + mobility.oil * pull, total - mobility.water * pull};
  return {fraction * drive,
          {fraction.oil * inverse * drive.water, -fraction.water * inverse * drive.oil},
          fraction.water * mobility.oil,
          from_a};
}

}  // namespace porograph
