#include "core/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/random.hpp"

namespace porograph {
namespace {

using Values = std::vector<double>;

TEST(Bootstrap, MatchesTheNormalIntervalOfAMean) {
  Random random(1);
  Values values(400);
  for (double& value : values) value = 3.0 + random.normal();
  values.push_back(NAN);
  const Estimate estimate = bootstrap_mean(values);
  EXPECT_EQ(estimate.count, 400);
  EXPECT_NEAR(estimate.value, 3.0, 0.15);
  EXPECT_NEAR(estimate.high - estimate.low, 2.0 * 1.96 / 20.0, 0.02);
}

TEST(Bootstrap, KeepsPairsTogether) {
  const Estimate estimate = bootstrap_reduction(Values{1.0, 10.0, 100.0}, Values{0.25, 2.5, 25.0});
  EXPECT_DOUBLE_EQ(estimate.low, 0.75);
  EXPECT_DOUBLE_EQ(estimate.high, 0.75);
  EXPECT_TRUE(std::isnan(bootstrap_mean(Values{1.0}).low));
}

TEST(Quantile, IsLinearBetweenOrderStatistics) {
  EXPECT_DOUBLE_EQ(quantile({4.0, 1.0, 2.0}, 0.75), 3.0);
  EXPECT_DOUBLE_EQ(quantile({4.0, 1.0, 2.0}, 1.0), 4.0);
}

}  // namespace
}  // namespace porograph
