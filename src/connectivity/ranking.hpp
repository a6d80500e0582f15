#pragma once

#include <span>
#include <vector>

namespace porograph::connectivity {

/// Spearman's correlation, with average ranks for ties. Places where either value is undefined are
/// left out; the result is undefined if what is left of either list is all alike.
double rank_correlation(std::span<const double> first, std::span<const double> second);

/// The places of the largest value and of those within `tie` of it; none if all are undefined.
std::vector<std::size_t> strongest(std::span<const double> values, double tie = 0.0);

/// 1 if the two lists' strongest places overlap, 0 if not, and undefined if either has none.
double top_agreement(std::span<const double> first, std::span<const double> second,
                     double tie = 0.0);

}  // namespace porograph::connectivity
