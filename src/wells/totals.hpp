#pragma once

#include "model/state.hpp"

namespace porograph {

/// Adds a step at the wells' rates in `state` to the totals of wells, connections and groups.
void add_to_totals(const Controls& controls, double duration, State& state);

}  // namespace porograph
