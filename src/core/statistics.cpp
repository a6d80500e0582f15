#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "core/random.hpp"

namespace porograph {

double mean(std::span<const double> values) {
  if (values.empty()) return NAN;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return NAN;
  const double place = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(values, below);
  const double part = place - std::floor(place);
  if (part == 0.0) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return above == *below ? above : *below + part * (above - *below);
}

Estimate bootstrap(std::size_t count, FunctionRef<double(std::span<const std::size_t>)> statistic,
                   int replicates) {
  if (count == 0) return {NAN, NAN, NAN, 0};
  std::vector<std::size_t> drawn(count);
  std::iota(drawn.begin(), drawn.end(), 0);
  const double value = statistic(drawn);
  Random random(0);
  std::vector<double> values;
  for (int replicate = 0; count > 1 && replicate < replicates; ++replicate) {
    for (std::size_t& one : drawn) one = random.below(count);
    if (const double found = statistic(drawn); !std::isnan(found)) values.push_back(found);
  }
  return {value, quantile(values, 0.025), quantile(values, 0.975), static_cast<int>(count)};
}

Estimate bootstrap_ratio(std::span<const double> parts, std::span<const double> wholes,
                         int replicates) {
  const auto ratio = [&](std::span<const std::size_t> drawn) {
    double part = 0.0, whole = 0.0;
    for (const std::size_t one : drawn) {
      part += parts[one];
      whole += wholes[one];
    }
    return part / whole;
  };
  return bootstrap(parts.size(), ratio, replicates);
}

Estimate bootstrap_mean(std::span<const double> values, int replicates) {
  std::vector<double> known;
  std::ranges::copy_if(values, std::back_inserter(known),
                       [](double value) { return !std::isnan(value); });
  return bootstrap_ratio(known, std::vector<double>(known.size(), 1.0), replicates);
}

Estimate bootstrap_reduction(std::span<const double> before, std::span<const double> after,
                             int replicates) {
  const Estimate left = bootstrap_ratio(after, before, replicates);
  return {1.0 - left.value, 1.0 - left.high, 1.0 - left.low, left.count};
}

}  // namespace porograph
