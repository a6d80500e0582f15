#pragma once

#include <span>

#include "engine/wells.hpp"

namespace porograph {

/// Sets the tracers of an initial state, whose cells and wells are there.
void start_water_tracers(const Case& model, State& state);

/// Carries the case's tracers with the water that a step moved, and counts them at the wells.
/// `state` is that at the end of the step; `before` is what was in place at its start.
void advance_water_tracers(const Wells& wells, const SaturationTransport& transport,
                           std::span<const Phases> before, double duration, State& state);

}  // namespace porograph
