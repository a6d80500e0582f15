#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace porograph {

/// Over one step, either kind of aquifer gives each of its cells water at the surface rate
/// share J (p_aquifer + rho g dz - p_water).
struct AquiferInflow {
  Index cell;
  double conductance;  ///< share J.
  double pressure;     ///< p_aquifer + rho g dz.
  /// A cell cannot lose more water to the aquifer than it holds, and keeps a trace.
  double most_outflow;

  template <class Number>
  Number rate(const Number& water_pressure) const {
    return conductance * (pressure - water_pressure);
  }
};

/// For the contacts of all aquifers in order, over a step of that length from `state`.
std::vector<AquiferInflow> aquifer_inflows(const Model& model, const State& state, double duration);

/// At its own initial pressure, or else in equilibrium with the model's initial cells.
AquiferState initial_state(const Model& model, const Aquifer& aquifer);

/// After the aquifer has given that surface volume in a step of that length.
AquiferState drained(const Aquifer& aquifer, AquiferState state, double given, double duration);

}  // namespace porograph
