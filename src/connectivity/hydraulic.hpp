#pragma once

#include "connectivity/wells.hpp"
#include "core/monitor.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph::connectivity {

inline constexpr double default_hydraulic_tolerance = 1e-6;

struct HydraulicResponse {
  /// The paper's eq. 7; undefined for an injector that no open path joins to a producer.
  Pairs share;
  Pairs bound;  ///< A proven bound on the error of each share.
  int solves = 0;
  int iterations = 0;
};

/// Where one more unit of each injector's rate comes out in the steady state, with every producer
/// held at its pressure and every other injector at its rate. Only the system's conductances
/// matter, and its sources, which split an injector's rate among its nodes. No bound exceeds
/// `tolerance`.
HydraulicResponse hydraulic_response(const PressureSystem& system, const Wells& wells,
                                     double tolerance = default_hydraulic_tolerance,
                                     const Monitor& monitor = {});

}  // namespace porograph::connectivity
