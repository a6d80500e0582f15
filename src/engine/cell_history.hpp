#pragma once

#include <span>
#include <vector>

#include "engine/state.hpp"
#include "transport/saturation_transport.hpp"

namespace porograph {

/// Sums over the cells at the end of a step.
struct CellSums {
  Phases gain;  ///< Surface volumes, over the step.
  double pore_volume = 0.0;
  double surprise = 0.0;  ///< Pore volume times |saturation - its extrapolation|.
  double oil_volume = 0.0;
  double weighted_pressure = 0.0;

  CellSums operator+(const CellSums& other) const {
    return {gain + other.gain, pore_volume + other.pore_volume, surprise + other.surprise,
            oil_volume + other.oil_volume, weighted_pressure + other.weighted_pressure};
  }
  /// Weighted by oil, or by pore volume where there is none at all.
  double mean_pressure() const { return weighted_pressure / oil_volume; }
};

/// The cells' part of a State from step to step, and where their saturations are heading.
class CellHistory {
 public:
  /// Sets the initial state.
  CellHistory(const Case& model, const FluidFields& fluids, State& state);

  double mean_pressure() const { return mean_pressure_; }

  /// Extrapolates the saturations part of the way into a step, for mobilities, and to its end.
  void look_ahead(double duration);
  std::span<const float> midway() const { return midway_; }
  std::span<const float> at_end() const { return at_end_; }

  /// Takes in the outcome of a step, and leaves the state as it is.
  CellSums propose(const SaturationTransport& transport, const FluidFields& fluids,
                   std::span<const double> pressure);
  /// Makes that outcome the state.
  void keep(const CellSums& sums, const FluidFields& fluids, std::span<const double> pressure,
            double duration);
  /// After `keep`: what was in place before the step.
  std::span<const Phases> earlier_in_place() const { return other_in_place_; }

 private:
  State* state_;
  double mean_pressure_ = 0.0;
  double last_duration_ = unlimited;
  std::vector<float> last_change_, midway_, at_end_;
  std::vector<double> other_saturation_;
  std::vector<Phases> other_in_place_;
};

}  // namespace porograph
