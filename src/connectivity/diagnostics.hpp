#pragma once

#include <vector>

#include "connectivity/flow.hpp"

namespace porograph::connectivity {

/// A flow seen from its injectors, or from its producers. Times are in the flux's unit.
struct WellSide {
  std::vector<double> rate;    ///< For each well.
  std::vector<double> volume;  ///< For each well: the pore volume that it sweeps or drains.
  /// For each cell: the mean time since its fluid was injected, or until it is produced. Undefined
  /// in a cell that is not reached.
  std::vector<double> time_of_flight;
  std::vector<double> region;  ///< For each cell: the well with the largest share, or undefined.
  double unreached_volume = 0.0;
};

/// The cells in order of their time from injector to producer, fastest first.
struct CapacityCurve {
  std::vector<double> storage;  ///< Phi: the share of all pore volume.
  std::vector<double> flow;     ///< F: the share of the flow that it carries.
  std::vector<double> pore_volumes_injected;
  std::vector<double> sweep;  ///< The share of all pore volume swept by then, piston-like.
  double lorenz = undefined;  ///< Twice the area between F and the diagonal.

  double sweep_at(double pore_volumes) const;
};

struct FlowDiagnostics {
  WellSide injectors;
  WellSide producers;
  Pairs rate;    ///< What flows from each injector to each producer.
  Pairs volume;  ///< The pore volume that it passes through.
  CapacityCurve capacity;
  double pore_volume = 0.0;
};

/// Steady tracers and times of flight, both ways.
FlowDiagnostics diagnose(const FrozenFlow& flow);

}  // namespace porograph::connectivity
