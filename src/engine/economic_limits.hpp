#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "engine/state.hpp"

namespace porograph {

/// What economic limits have closed of one well.
struct Closure {
  bool well = false;
  std::set<int> completions;  ///< By number.
};

/// Closes what a producer's rates condemn, and says why. `completions` go with the state's.
std::optional<std::string> check_economic_limits(const EconomicLimits& limits,
                                                 const WellState& state,
                                                 std::span<const Completion> completions,
                                                 Closure& closure);

/// When a producer would reach a limit if its rates went on changing as in the last step.
double time_to_economic_limit(const EconomicLimits& limits, Phases before, Phases now,
                              double duration);

}  // namespace porograph
