#pragma once

#include <string>

#include "connectivity/connectivity.hpp"

namespace porograph {

/// How an injector's producers rank by hydraulic response, against how they rank by fluid received.
struct Ranking {
  std::string by_pressure;  ///< The names of the strongest; empty if none is defined.
  std::string by_fluid;
  double correlation = 0.0;
  double agree = 0.0;  ///< 1 if a producer leads both rankings, 0 if none does, or undefined.
};

Ranking compare_rankings(const DateConnectivity& date, std::size_t injector,
                         const connectivity::Pairs& fluid);

}  // namespace porograph
