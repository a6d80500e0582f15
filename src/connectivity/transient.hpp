#pragma once

#include <vector>

#include "connectivity/flow.hpp"
#include "core/monitor.hpp"

namespace porograph::connectivity {

struct TracerOptions {
  std::vector<double> horizons{0.25, 0.5, 1.0};  ///< Pore volumes injected.
  double breakthrough_cut = 1e-3;
  /// Implicit step k ends at (k / steps)^2 pore volumes injected, so early arrivals get short
  /// steps.
  int steps = 200;

  /// Throws InputError.
  void validate() const;
};

struct TracerResponse {
  struct Horizon {
    double pore_volumes = 0.0;
    Pairs share;  ///< The paper's eq. 8; undefined for an injector of which nothing has come out.
    std::vector<double> unrecovered;  ///< The share of each injector's tracer not yet produced.
  };
  std::vector<Horizon> horizons;
  /// When the tracer's share of the producer's rate first passes the cut, in the flux's unit of
  /// time; undefined (censored) if that is after the last horizon.
  Pairs breakthrough;
  double pore_volume_time = undefined;  ///< The time to inject one pore volume.
  double mass_error = 0.0;              ///< The largest of any tracer, relative to what went in.
};

/// Tags all that each injector puts in from time zero, and follows it.
TracerResponse tracer_response(const FrozenFlow& flow, const TracerOptions& options = {},
                               const Monitor& monitor = {});

}  // namespace porograph::connectivity
