#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/state.hpp"

namespace porograph {

/// After a step, closes the wells that would run backwards, and the wells and completions that are
/// past an economic limit. Returns a sentence for each.
std::vector<std::string> close_wells(const Controls& controls, std::span<WellState> wells);

/// When a producer would reach a limit if its rates went on changing as in the last step.
double time_to_economic_limit(const EconomicLimits& limits, Phases before, Phases now,
                              double duration);

}  // namespace porograph
