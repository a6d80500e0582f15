#pragma once

#include <vector>

#include "model/state.hpp"

namespace porograph {

/// What its controls, and what the run has closed, leave of one well for the step to come.
struct Operation {
  WellStatus status = WellStatus::shut;
  double efficiency = 1.0;
  std::vector<Completion> completions;  ///< None if it is shut.
  bool same_flow_path = true;  ///< Whether it has the direction and completions that it had.
  bool changed = false;        ///< Whether anything is not as in the last step.

  void take(const Controls& controls, const State& state, std::size_t well);
};

/// Whether any well or group would run otherwise than in the last step. `state` has room for them.
bool operation_changes(const Controls& controls, const State& state);

}  // namespace porograph
