#pragma once

#include <algorithm>
#include <cmath>

#include "core/function_ref.hpp"
#include "core/stopwatch.hpp"

namespace porograph {

/// The least seconds of some calls.
inline double fastest_of(int repeats, FunctionRef<void()> work) {
  double best = HUGE_VAL;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch stopwatch;
    work();
    best = std::min(best, stopwatch.seconds());
  }
  return best;
}

}  // namespace porograph
