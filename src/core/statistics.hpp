#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/function_ref.hpp"

// Inference over whole reservoirs: each value below stands for one reservoir.
namespace porograph {

inline constexpr int bootstrap_replicates = 5000;

/// A statistic and its 95% percentile interval, whose ends are NaN with fewer than two reservoirs.
struct Estimate {
  double value = 0.0;
  double low = 0.0;
  double high = 0.0;
  int count = 0;
};

/// Resamples `count` reservoirs from a fixed seed. `statistic` gets the numbers of those drawn;
/// replicates for which it is NaN are left out.
Estimate bootstrap(std::size_t count, FunctionRef<double(std::span<const std::size_t>)> statistic,
                   int replicates = bootstrap_replicates);

/// Leaves out values that are NaN.
Estimate bootstrap_mean(std::span<const double> values, int replicates = bootstrap_replicates);

/// sum(parts) / sum(wholes), paired by reservoir.
Estimate bootstrap_ratio(std::span<const double> parts, std::span<const double> wholes,
                         int replicates = bootstrap_replicates);

/// 1 - sum(after) / sum(before), paired by reservoir.
Estimate bootstrap_reduction(std::span<const double> before, std::span<const double> after,
                             int replicates = bootstrap_replicates);

/// NaN for no values.
double mean(std::span<const double> values);

/// Linear between order statistics, as NumPy's default; NaN for no values.
double quantile(std::vector<double> values, double fraction);

}  // namespace porograph
