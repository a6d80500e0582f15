#pragma once

#include "model/state.hpp"

namespace porograph {

/// The saturations that a step expects, from their change over the last.
struct Outlook {
  /// Mobilities are taken this far into a step: the end would be implicit, were the guess exact.
  static constexpr float mobility_time = 0.75F;

  Field<float> for_mobility;
  Field<float> at_end;

  /// Looks that far ahead of `state`.
  void extrapolate(const State& state, double duration);
};

}  // namespace porograph
