#include "connectivity/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "connectivity/wells.hpp"
#include "core/vectors.hpp"

namespace porograph::connectivity {
namespace {

/// Average ranks less their mean.
std::vector<double> centred_ranks(std::vector<double> values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  for (double& value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    value = 0.5 * static_cast<double>((first - sorted.begin()) - (sorted.end() - last));
  }
  return values;
}

}  // namespace

double rank_correlation(std::span<const double> first, std::span<const double> second) {
  std::vector<double> a, b;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (std::isnan(first[i]) || std::isnan(second[i])) continue;
    a.push_back(first[i]);
    b.push_back(second[i]);
  }
  a = centred_ranks(std::move(a));
  b = centred_ranks(std::move(b));
  const double scale = std::sqrt(dot(a, a) * dot(b, b));
  return scale > 0.0 ? dot(a, b) / scale : undefined;
}

std::vector<std::size_t> strongest(std::span<const double> values, double tie) {
  double largest = undefined;
  for (const double value : values) largest = std::fmax(largest, value);
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] >= largest - tie) places.push_back(i);
  }
  return places;
}

double top_agreement(std::span<const double> first, std::span<const double> second, double tie) {
  const std::vector<std::size_t> a = strongest(first, tie);
  const std::vector<std::size_t> b = strongest(second, tie);
  if (a.empty() || b.empty()) return undefined;
  return std::ranges::find_first_of(a, b) == a.end() ? 0.0 : 1.0;
}

}  // namespace porograph::connectivity
