#include "engine/outlook.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace porograph {

void Outlook::extrapolate(const State& state, double duration) {
  const auto reach = static_cast<float>(duration / state.last_step);
  for_mobility.resize(state.saturation.size());
  at_end.resize(state.saturation.size());
  vector_each(static_cast<Index>(at_end.size()), [&, reach](Index cell) {
    const auto now = static_cast<float>(state.saturation[cell]);
    const float end = std::min(std::max(now + reach * state.saturation_change[cell], 0.0F), 1.0F);
    at_end[cell] = end;
    for_mobility[cell] = std::min(now + mobility_time * (end - now), 1.0F);
  });
}

}  // namespace porograph
