#pragma once

#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "engine/reservoir_step.hpp"
#include "learning/generate/reservoir.hpp"
#include "numerics/certificate/certificate.hpp"

namespace porograph {

/// One pressure solve of a rollout, at the saturation that its step starts from.
struct Snapshot {
  PressureSystem system;
  std::vector<double> saturation;
  std::vector<double> pressure;  ///< Empty where the rule gave only a flux.
  std::vector<double> flux;
  Phases production;  ///< The field's mean rates over the step, m^3/s.

  /// What a proposer sees of it.
  ReservoirStep step(const Grid& grid) const { return {system, grid, saturation, {}}; }
};

struct Trajectory {
  std::vector<Snapshot> steps;
  std::vector<double> final_saturation;
  double clipped = 0.0;        ///< Water cut off to keep saturation in range, over that injected.
  double water_balance = 0.0;  ///< Water not accounted for, over that injected.
};

/// The paper's scheme: an exact pressure solve, then explicit upwind transport, at each step.
Trajectory reference_rollout(const Reservoir& reservoir);

/// The same with the flux that `rule` gives for each step's number and equation. It sees no
/// previous pressure.
Trajectory rollout(const Reservoir& reservoir,
                   FunctionRef<BalancedFlux(int, const ReservoirStep&)> rule);

/// For audits only: moves water with a flux that need not balance, and clips what overflows.
Trajectory unbalanced_rollout(const Reservoir& reservoir,
                              FunctionRef<std::vector<double>(int, const ReservoirStep&)> rule);

}  // namespace porograph
