#pragma once

#include <span>

#include "model/state.hpp"
#include "transport/saturation_transport.hpp"

namespace porograph {

/// Sums over the cells at the end of a step.
struct CellSums {
  Phases gain;  ///< Surface volumes, over the step.
  double pore_volume = 0.0;
  double surprise = 0.0;  ///< Pore volume times |saturation - what was expected|.
  double weight = 0.0;    ///< In the mean pressure.
  double weighted_pressure = 0.0;

  CellSums operator+(const CellSums& other) const {
    return {gain + other.gain, pore_volume + other.pore_volume, surprise + other.surprise,
            weight + other.weight, weighted_pressure + other.weighted_pressure};
  }
};

/// Writes the cells of `out` as a step from `in` has left them, at `pressure`. Transport's nodes
/// are done with after this.
CellSums collect_cells(SaturationTransport& transport, const FluidFields& fluids,
                       std::span<const double> pressure, std::span<const float> expected,
                       const State& in, State& out);

/// What the cells gained beyond what the wells and aquifers of `state` report, over throughput.
Phases mass_balance(const State& state, const CellSums& sums);

}  // namespace porograph
