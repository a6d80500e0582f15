#include "learning/train/metrics.hpp"

#include <gtest/gtest.h>

namespace porograph {
namespace {

using Values = std::vector<double>;

TEST(Metrics, AgreeWithHandCalculations) {
  EXPECT_DOUBLE_EQ(relative_error(Values{3.0, 5.0}, Values{3.0, 4.0}), 0.2);
  EXPECT_DOUBLE_EQ(saturation_error(Values{0.0, 0.5}, Values{0.25, 0.25}, 0.5), 0.5);
  EXPECT_DOUBLE_EQ(sign_agreement(Values{1.0, 1.0, 1.0}, Values{2.0, -2.0, 0.0}), 0.5);
  // Two parallel edges share a unit flow equally; sending it all down one adds a cycle of a half.
  PressureSystem system(std::make_shared<Graph>(2, std::vector<Edge>{{0, 1}, {0, 1}}));
  system.conductance = {2.0, 2.0};
  EXPECT_DOUBLE_EQ(darcy_cycle_defect(system, Values{1.0, 0.0}, Values{0.5, 0.5}), 1.0);
}

}  // namespace
}  // namespace porograph
