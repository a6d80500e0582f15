#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/monitor.hpp"
#include "engine/step.hpp"
#include "engine/step_control.hpp"
#include "model/case.hpp"

namespace porograph {

/// A time step that was kept, as a listener sees it: both states are whole.
struct KeptStep {
  const State& before;
  const State& after;
  const StepReport& report;
  FlowStep flow;
};

struct SimulationOptions {
  Settings settings{};
  Methods methods{};
  std::function<void(const KeptStep&)> on_step{};
  Monitor monitor{};
};

/// The time loop: it takes controls from the schedule and from whoever steers, chooses the steps,
/// and keeps or repeats each.
class Simulation {
 public:
  /// From where the case starts.
  explicit Simulation(const std::shared_ptr<const Case>& model, SimulationOptions options = {});
  /// From a moment of another run of the same model, aligned with this schedule, whose solves
  /// were `steps`.
  Simulation(std::shared_ptr<const Case> model, Moment moment, std::vector<StepRecord> steps,
             SimulationOptions options);

  /// Whether the schedule's last date has been reached. The run may go on, under its last controls.
  bool finished() const { return period_ == model_->schedule.periods.size(); }
  /// Runs to the next report date, or to `time` if that comes first.
  void advance(double time = unlimited);
  /// The number of periods run.
  std::size_t period() const { return period_; }

  const Case& model() const { return *model_; }
  const std::shared_ptr<const Case>& shared_model() const { return model_; }
  const Moment& moment() const { return moment_; }
  const State& state() const { return moment_.state; }
  std::span<const StepRecord> steps() const { return steps_; }
  const Timings& timings() const { return timings_; }

  /// The controls of the step to come, which hold until the schedule says otherwise.
  const Controls& controls();
  /// Changes a well's, or adds a well if `said.well` is one past the last.
  void steer(const Restatement& said, WellSettings settings);

  /// Whether a time step has been taken here, for `last_step` to tell of.
  bool has_stepped() const { return workspace_.has_step(); }
  FlowStep last_step() const { return workspace_.last_step(state()); }
  std::vector<Phases> face_rates() const { return workspace_.face_rates(); }
  /// The pressure step of that length from the present state, with no transport. The run's results
  /// are as they would have been without it.
  Probe probe(double duration);
  /// Gives up the last pressure system, which saves a copy when the run is done with.
  PressureSystem take_system() && { return std::move(workspace_).take_system(); }

 private:
  void lift_closure(const Restatement& said);
  /// Takes one step towards `end`, or else shortens the next try. Says which.
  bool try_step(double duration, double end, bool restarted);
  void choose_preconditioner(RunProgress progress, State& state) const;

  std::shared_ptr<const Case> model_;
  SimulationOptions options_;
  StepControl control_;
  Moment moment_;
  State next_;  ///< Changes places with the moment's state after each step.
  Workspace workspace_;
  std::size_t period_ = 0;
  std::vector<StepRecord> steps_;
  std::size_t kept_steps_ =
      0;  ///< The solves of steps that were kept, and of the tries before them.
  Timings timings_;
};

/// Where a case starts: its restart, or else its initial state.
Moment first_moment(const Case& model);

}  // namespace porograph
