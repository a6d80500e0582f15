#include "numerics/solver/many_loads.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "core/vectors.hpp"
#include "numerics/solver/pressure_solver.hpp"
#include "support/systems.hpp"

namespace porograph {
namespace {

TEST(ManyLoads, EachErrorIsWithinItsBoundAtAnyContrastAndScale) {
  for (const auto& [deviation, scale] : {std::pair{0.0, 1.0}, {2.0, 1e-14}, {4.0, 1e6}}) {
    Random random(5);
    PressureSystem system = testing::box_system(16, 15, 6, deviation, random);
    for (double& conductance : system.conductance) conductance *= scale;
    std::vector<Load> loads(11);  // The first stays empty.
    std::vector<std::vector<double>> exact;
    for (Load& load : loads) {
      for (int n = 0; n < 3 && !exact.empty(); ++n) {
        load.entries.emplace_back(random.below(system.node_count() - 1), random.normal());
      }
      load.write(system.source);
      exact.push_back(to_vector(PressureSolver().solve_exactly(system).pressure));
    }

    const double wanted = 1e-7 / std::sqrt(scale);
    std::atomic<int> taken = 0;
    const int iterations = solve_loads(
        system, loads, wanted, [&](std::size_t n, std::span<const double> pressure, double bound) {
          std::vector<double> error = exact[n], product(error.size());
          combine(-1.0, pressure, 1.0, error);
          EXPECT_LE(std::sqrt(system.multiply(error, product)), bound + 1e-4 * wanted);
          EXPECT_LE(bound, wanted);
          ++taken;
        });
    EXPECT_EQ(taken, 11);
    EXPECT_LT(iterations, 2 * 45);
  }
}

}  // namespace
}  // namespace porograph
