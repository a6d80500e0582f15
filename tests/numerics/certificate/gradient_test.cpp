#include "numerics/certificate/gradient.hpp"

#include <gtest/gtest.h>

#include "core/vectors.hpp"
#include "support/systems.hpp"

namespace porograph {
namespace {

std::vector<double> noise(Index count, Random& random) {
  std::vector<double> values(count);
  for (double& value : values) value = random.normal();
  return values;
}

template <class Function>
void expect_gradient(const std::vector<double>& gradient, std::vector<double> at,
                     const Function& function) {
  constexpr double step = 1e-6;
  ASSERT_EQ(gradient.size(), at.size());
  for (std::size_t i = 0; i < at.size(); ++i) {
    at[i] += step;
    const double above = function(at);
    at[i] -= 2.0 * step;
    EXPECT_NEAR(gradient[i], (above - function(at)) / (2.0 * step), 1e-6 * norm(gradient)) << i;
    at[i] += step;
  }
}

TEST(Gradient, MatchesFiniteDifferences) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const PressureSystem system = testing::random_system(8, random);
    Balancer balancer(system);
    const auto pressure = noise(system.node_count(), random);
    const auto flux = noise(system.edge_count(), random);
    const auto weights = noise(system.edge_count(), random);

    expect_gradient(balance_gradient(system, balancer, weights), flux, [&](const auto& raw) {
      return dot(weights, balancer.balance(system, raw).edges());
    });
    expect_gradient(bound_gradient(system, balancer, pressure).pressure, pressure,
                    [&](const auto& p) { return certify(system, p).bound; });
    const BoundGradient both = bound_gradient(system, balancer, pressure, flux);
    expect_gradient(both.pressure, pressure,
                    [&](const auto& p) { return certify(system, p, flux).bound; });
    expect_gradient(both.flux, flux,
                    [&](const auto& f) { return certify(system, pressure, f).bound; });
  }
}

}  // namespace
}  // namespace porograph
