#include "numerics/solver/proposer.hpp"

#include "core/parallel.hpp"

namespace porograph {

void PressureHistory::extend(const PressureHistory& earlier, std::span<const double> previous,
                             std::span<const double> pressure) {
  const bool first = earlier.differences.empty();
  length = earlier.length + 1;
  differences.resize(pressure.size());
  const float third = length >= 3 ? 1.0F : 0.0F;
  parallel_each(static_cast<Index>(pressure.size()), [&](Index node) {
    const auto change = static_cast<float>(pressure[node] - previous[node]);
    const float bend = first ? 0.0F : change - earlier.differences[node][0];
    differences[node] = {change, bend,
                         first ? 0.0F : third * (bend - earlier.differences[node][1])};
  });
}

}  // namespace porograph
