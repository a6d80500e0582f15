#pragma once

#include <span>

#include "transport/tracer.hpp"

namespace porograph {

/// `advect` on one cycle by sparse LU, for fluid that goes round too many times to be followed by
/// sweeps. `given` covers the cycle alone. A cycle that nothing leaves keeps its values.
void solve_cycle_directly(const FlowOrder& order, FlowOrder::Cycle cycle,
                          std::span<const double> supply, std::span<const double> removal,
                          std::span<const Tracers> given, std::span<Tracers> values);

}  // namespace porograph
