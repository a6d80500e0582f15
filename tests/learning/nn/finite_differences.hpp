#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/function_ref.hpp"

namespace porograph::testing {

/// Compares `gradient` with fourth-order central differences of `loss` in every `stride`th value.
/// Values that are exactly zero are padding, and must have no gradient.
inline void expect_gradient(std::span<float> values, std::span<const float> gradient,
                            FunctionRef<double()> loss, double tolerance, std::size_t stride = 1) {
  float largest = 0.0F;
  for (const float slope : gradient) largest = std::max(largest, std::abs(slope));
  ASSERT_GT(largest, 0.0F);
  for (std::size_t i = 0; i < values.size(); i += stride) {
    const float value = values[i];
    if (value == 0.0F) {
      ASSERT_EQ(gradient[i], 0.0F) << "padding at " << i;
      continue;
    }
    const auto difference = [&](float step) {
      values[i] = value + step;
      const double above = loss();
      values[i] = value - step;
      return (above - loss()) / (2.0 * step);
    };
    const double slope = (4.0 * difference(0.02F) - difference(0.04F)) / 3.0;
    values[i] = value;
    ASSERT_NEAR(gradient[i], slope, tolerance * (std::abs(slope) + 0.02 * largest)) << "at " << i;
  }
}

}  // namespace porograph::testing
