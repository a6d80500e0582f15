#pragma once

#include <limits>
#include <span>
#include <vector>

#include "core/index.hpp"

namespace porograph::connectivity {

inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// A well is a set of nodes: its wellbore in a deck, a patch of cells in the paper. No two share
/// one.
using WellNodes = std::vector<Index>;

struct Wells {
  std::vector<WellNodes> injectors;
  std::vector<WellNodes> producers;
};

/// A value for each injector and producer.
struct Pairs {
  std::size_t injectors = 0;
  std::size_t producers = 0;
  std::vector<double> values;  ///< Injector after injector.

  Pairs() = default;
  Pairs(const Wells& wells, double value)
      : injectors(wells.injectors.size()),
        producers(wells.producers.size()),
        values(injectors * producers, value) {}

  double& operator()(std::size_t injector, std::size_t producer) {
    return values[injector * producers + producer];
  }
  double operator()(std::size_t injector, std::size_t producer) const {
    return values[injector * producers + producer];
  }
  std::span<const double> row(std::size_t injector) const {
    return std::span(values).subspan(injector * producers, producers);
  }
  double row_sum(std::size_t injector) const;
  double column_sum(std::size_t producer) const;
  /// Each row over its sum; undefined where that is zero.
  Pairs row_shares() const;
};

}  // namespace porograph::connectivity
