#pragma once

#include <functional>
#include <memory>
#include <span>

#include "case/case.hpp"
#include "core/monitor.hpp"
#include "engine/state.hpp"
#include "proposal/proposer.hpp"
#include "solver/pressure_solver.hpp"

namespace porograph {

/// A time step that was kept. Nodes and edges are numbered as in PressureStep, and the views last
/// until the next step.
struct FlowStep {
  const PressureStep& problem;
  const PressureSolution& solution;
  double duration = 0.0;
};

struct SimulationOptions {
  double tolerance = default_tolerance;  ///< The largest relative flux bound that a step may carry.
  double step_scale = 1.0;               ///< Multiplies the time steps; at most 1.
  std::shared_ptr<Proposer> proposer;    ///< By default the history of solutions.
  /// By default the classical multigrid.
  std::function<std::unique_ptr<Preconditioner>()> make_preconditioner;
  std::function<void(const FlowStep&)> on_step;
  Monitor monitor;
};

/// Wall time so far, s.
struct Timings {
  double assembly = 0.0;
  double pressure = 0.0;
  double transport = 0.0;
};

/// The time loop: propose, balance, certify, correct, transport.
class Simulation {
 public:
  explicit Simulation(std::shared_ptr<const Case> model, SimulationOptions options = {});
  ~Simulation();

  bool finished() const;
  /// Runs to the next report date.
  void advance();
  /// The number of periods run.
  std::size_t period() const;

  const Case& model() const;
  const State& state() const;
  std::span<const StepRecord> steps() const;
  const Timings& timings() const;

  /// The surface rates of water and oil through each face in the last time step.
  std::vector<Phases> face_rates() const;
  /// The last time step that was kept.
  FlowStep last_step() const;
  /// The pressure step of that length from the present state, under the controls of the next
  /// period (or of the last), with no transport. It sets the wells of `state()`, and leaves the
  /// rest of the run as it was.
  FlowStep probe(double duration);

  /// Gives up the last pressure system, which saves a copy when the run is done with.
  PressureSystem take_system() &&;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace porograph
