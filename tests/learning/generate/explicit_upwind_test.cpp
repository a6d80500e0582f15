#include "transport/explicit_upwind.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "numerics/certificate/balancer.hpp"
#include "physics/tables.hpp"

namespace porograph {
namespace {

TEST(ExplicitUpwind, FollowsBuckleyLeverett) {
  constexpr Index cells = 500;
  constexpr double injected = 0.4;
  std::vector<Edge> edges;
  for (Index cell = 1; cell < cells; ++cell) edges.push_back({cell - 1, cell});
  PressureSystem system(std::make_shared<Graph>(cells, edges));
  system.conductance.assign(cells - 1, 1.0);
  system.source[0] = 1.0;
  system.fixed = {cells - 1};
  const BalancedFlux flux = Balancer(system).balance(system, std::vector<double>(cells - 1));

  const SaturationTable table = corey_table(0.0, 0.0, 2.0);
  const std::vector<double> volume(cells, 1.0 / cells);
  std::vector<double> saturation(cells);
  const auto moved =
      ExplicitUpwind(table, {1.0, 1.0}, volume).advance(system, flux, injected, saturation);
  EXPECT_EQ(moved.clipped, 0.0);
  EXPECT_NEAR(moved.produced.oil, injected, 1e-12);

  // f = s^2 / (s^2 + (1 - s)^2). Behind a shock of height sqrt(1/2), s stands at x = t f'(s).
  const auto place = [&](double s) {
    return injected * 2.0 * s * (1.0 - s) / std::pow(s * s + (1.0 - s) * (1.0 - s), 2.0);
  };
  for (const double s : {0.75, 0.8, 0.9}) {
    EXPECT_NEAR(saturation[static_cast<Index>(place(s) * cells)], s, 0.01);
  }
  const auto shock = static_cast<Index>(place(std::sqrt(0.5)) * cells);
  EXPECT_GT(saturation[shock - 5], 0.6);
  EXPECT_LT(saturation[shock + 8], 0.01);
}

}  // namespace
}  // namespace porograph
