#pragma once

#include <string>
#include <vector>

#include "engine/workspace.hpp"
#include "model/settings.hpp"

namespace porograph {

/// One pressure solve: a row of `steps.csv`. The last three are relative to throughput; the
/// balances are those of the time step that the solve belongs to.
struct StepRecord {
  double time = 0.0;  ///< At the end of the time step, s.
  std::string proposal;
  int iterations = 0;
  double relative_bound = 0.0;
  double continuity_defect = 0.0;
  double water_balance = 0.0;
  double oil_balance = 0.0;
};

/// Wall time, s.
struct Timings {
  double assembly = 0.0;
  double pressure = 0.0;
  double transport = 0.0;
};

/// How a time step went.
struct StepReport {
  /// If not, the step must be taken again, shorter; all that it wrote is what its solvers learnt.
  bool completed = false;
  /// Whether each loop met its tolerance before it reached its limit.
  bool linearised = true;
  bool targets_met = true;
  bool transported = true;

  std::vector<StepRecord> solves;
  Phases balance;                    ///< The error in each phase's mass, over throughput.
  double saturation_surprise = 0.0;  ///< Mean over the pores of |saturation - its extrapolation|.
  std::vector<std::string> news;     ///< Of wells and completions that it closed.
  Timings timings;
};

/// Writes in `out` the state that `in`, which is another object, comes to in `duration` seconds.
/// `controls` begin with the wells and groups of `in`, and may have more. Throws ConvergenceError
/// if a pressure cannot be certified.
StepReport step(const Model& model, const Controls& controls, const State& in, double duration,
                State& out, Workspace& workspace, const Settings& settings = {});

/// The pressure half of such a step, at the saturations of `in`, with the wells as it finds them.
struct Probe : FlowStep {
  std::vector<WellState> wells;
};
/// `in` has room for `controls`, and outlives the result.
Probe probe(const Model& model, const Controls& controls, const State& in, double duration,
            Workspace& workspace, const Settings& settings = {});

}  // namespace porograph
