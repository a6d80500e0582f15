#pragma once

#include <span>

#include "transport/tracer.hpp"

namespace porograph {

/// `advect` on one cycle whose fluid goes round too many times to be followed by sweeps: by sparse
/// LU, or by BiCGSTAB from `values` where that would be dear. `given` covers the cycle alone. A
/// cycle that nothing leaves keeps its values. Throws ConvergenceError.
void solve_stubborn_cycle(const FlowOrder& order, FlowOrder::Cycle cycle,
                          std::span<const double> supply, std::span<const double> removal,
                          std::span<const Tracers> given, std::span<Tracers> values);

}  // namespace porograph
