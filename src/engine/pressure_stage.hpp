#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/aquifers.hpp"
#include "engine/simulation.hpp"
#include "engine/wells.hpp"

namespace porograph {

/// The pressure half of a time step: assemble, propose, solve, and do so again until the wells obey
/// their limits and the coefficients agree with the solution. Keeps views of all it is given.
class PressureStage {
 public:
  PressureStage(const Case& model, const SimulationOptions& options, const State& state,
                Wells& wells, Aquifers& aquifers);

  /// Linearises a step about the last pressure that was kept, with mobilities at `saturation`.
  void begin(double duration, std::span<const float> saturation, double mean_pressure);
  /// Solves, and evaluates the fluids at the new pressure. May be called again, after the wells'
  /// targets have changed.
  void solve();
  void keep();
  void take_back();

  FlowStep step() const { return {problem_.value(), *solution_, duration_}; }
  const ReservoirEquations& reservoir() const { return reservoir_; }
  PressureSystem take_system() { return std::move(system_); }
  /// One for each solve so far.
  std::vector<StepRecord>& records() { return records_; }
  Timings& timings() { return timings_; }

 private:
  void linearise(std::span<const double> pressure);
  void settle_controls();
  void solve_once(bool resume);

  const Case* model_;
  const SimulationOptions* options_;
  const State* state_;
  Wells* wells_;
  Aquifers* aquifers_;

  ReservoirEquations reservoir_;
  PressureSystem system_;
  PressureSolver solver_;
  std::vector<double> kept_pressure_;  ///< For each node.
  std::vector<StepRecord> records_;
  Timings timings_;
  bool in_doubt_ = true;  ///< Whether the kept pressure may point to the wrong upwind cells.

  double duration_ = 0.0;
  std::span<const float> saturation_;
  std::optional<PressureStep> problem_;
  Proposal proposal_;
  const PressureSolution* solution_ = nullptr;
};

}  // namespace porograph
