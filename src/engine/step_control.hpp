#pragma once

#include "engine/step.hpp"
#include "model/case.hpp"

namespace porograph {

/// Chooses time steps that keep backward Euler's local error small in saturation, in mean pressure
/// and in each well's totals, and that land on report dates. All that it remembers is a Pace.
class StepControl {
 public:
  StepControl(const Case& model, const Settings& settings);

  /// The longest step in a stretch of that length, for which the schedule has that limit.
  double longest(double length, double limit) const;
  /// Starts again from a short step, as after a change of controls.
  void restart(Pace& pace, double length) const;
  /// The next step, which divides `remaining` evenly.
  double next(const Pace& pace, double remaining, double longest) const;

  /// Judges a step from `before` to `after`, and says whether to keep it. Sets the pace of
  /// whichever the run goes on from. The first step after a restart has no trend to be judged by.
  bool accept(State& before, State& after, const StepReport& report, bool restarted) const;
  /// Shortens the next step after one that failed. Returns false if it cannot be shorter.
  bool shorten(Pace& pace, double duration) const;

 private:
  double error(const State& before, const State& after, const StepReport& report) const;

  Settings settings_;
  double grid_scale_;
  double scale_;
  double longest_;
};

}  // namespace porograph
