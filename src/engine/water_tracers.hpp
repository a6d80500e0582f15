#pragma once

#include "model/state.hpp"
#include "transport/saturation_transport.hpp"

namespace porograph {

/// Carries the tracers of `in` with the water that a step moved, and writes their rates at the
/// wells. All else of `out` is at the end of the step.
void advance_water_tracers(const Graph& graph, const SaturationTransport& transport,
                           const State& in, State& out);

}  // namespace porograph
