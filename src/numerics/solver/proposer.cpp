#include "numerics/solver/proposer.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace porograph {

void PressureHistory::extend(const PressureHistory& earlier, std::span<const double> previous,
                             std::span<const double> pressure) {
  const bool first = earlier.differences.empty();
  length = earlier.length + 1;
  differences.resize(pressure.size());
  if (first) std::ranges::fill(differences, std::array<float, 3>{});
  const auto* before = first ? differences.data() : earlier.differences.data();
  const float second = first ? 0.0F : 1.0F;
  const float third = length >= 3 ? second : 0.0F;
  vector_each(static_cast<Index>(pressure.size()), [=, now = differences.data()](Index node) {
    const auto change = static_cast<float>(pressure[node] - previous[node]);
    const float bend = second * (change - before[node][0]);
    now[node] = {change, bend, third * (bend - before[node][1])};
  });
}

}  // namespace porograph
