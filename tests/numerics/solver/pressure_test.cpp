#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <Eigen/Cholesky>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/vectors.hpp"
#include "numerics/solver/pressure_solver.hpp"
#include "numerics/solver/projection.hpp"
#include "support/systems.hpp"

namespace porograph {
namespace {

using testing::box_system;
using testing::random_system;

/// By a dense factorisation, with the last node tied down in case its compartment floats.
std::vector<double> dense_solution(const PressureSystem& system) {
  const Index size = system.node_count();
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(size, size);
  Eigen::VectorXd rhs(size);
  for (Index i = 0; i < size; ++i) {
    matrix(i, i) = system.storage[i];
    rhs(i) = system.source[i] + system.storage[i] * system.datum[i];
  }
  for (Index e = 0; e < system.edge_count(); ++e) {
    const auto [from, to] = system.graph->edges()[e];
    const double w = system.conductance[e];
    matrix(from, from) += w;
    matrix(to, to) += w;
    matrix(from, to) -= w;
    matrix(to, from) -= w;
    rhs(from) -= w * system.drive[e];
    rhs(to) += w * system.drive[e];
  }
  matrix(size - 1, size - 1) += 1.0;
  for (const Index node : system.fixed) {
    rhs -= matrix.col(node) * system.datum[node];
    matrix.row(node).setZero();
    matrix.col(node).setZero();
    matrix(node, node) = 1.0;
    rhs(node) = system.datum[node];
  }
  const Eigen::VectorXd solution = matrix.llt().solve(rhs);
  return {solution.data(), solution.data() + size};
}

struct SquaredErrors {
  double pressure = 0.0;
  double flux = 0.0;
  double exact_flux = 0.0;
};

SquaredErrors errors(const PressureSystem& system, std::vector<double> pressure,
                     const BalancedFlux& flux) {
  const std::vector<double> exact = dense_solution(system);
  system.impose_fixed(pressure);
  SquaredErrors sum;
  const auto add = [&](double w, double drop, double exact_drop, double flow) {
    if (w == 0.0) return;
    sum.pressure += w * std::pow(drop - exact_drop, 2);
    sum.flux += std::pow(flow - w * exact_drop, 2) / w;
    sum.exact_flux += w * exact_drop * exact_drop;
  };
  for (Index e = 0; e < system.edge_count(); ++e) {
    const auto [from, to] = system.graph->edges()[e];
    add(system.conductance[e], pressure[from] - pressure[to] + system.drive[e],
        exact[from] - exact[to] + system.drive[e], flux.edges()[e]);
  }
  for (Index i = 0; i < system.node_count(); ++i) {
    add(system.storage[i], pressure[i] - system.datum[i], exact[i] - system.datum[i],
        flux.stored()[i]);
  }
  return sum;
}

std::vector<double> noise(Index size, Random& random) {
  std::vector<double> values(size);
  for (double& value : values) value = random.normal();
  return values;
}

TEST(Certificate, BoundEqualsTheTrueCombinedErrorOfAnyProposal) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const PressureSystem system = random_system(2 + seed, random);
    const auto pressure = noise(system.node_count(), random);
    const auto flux = seed % 2 == 0 ? noise(system.edge_count(), random) : std::vector<double>{};
    const Verdict verdict = certify(system, pressure, flux);
    const SquaredErrors error = errors(system, pressure, verdict.flux);
    EXPECT_NEAR(verdict.bound, std::sqrt(error.pressure + error.flux), 1e-8 * verdict.bound);
    EXPECT_EQ(verdict.rebalanced, !flux.empty());
    EXPECT_LT(system.continuity_defect(verdict.flux.edges(), verdict.flux.stored()), 1e-13);
  }
}

TEST(PressureSolver, StopsOnABoundThatIsTheTrueCombinedError) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const PressureSystem system = random_system(20 + 3 * seed, random);
    const double tolerance = std::pow(10.0, -1 - seed % 4);
    const PressureSolution solution = PressureSolver().solve(system, tolerance);
    const SquaredErrors error = errors(system, to_vector(solution.pressure), solution.flux);
    const Certificate& certificate = solution.certificate;
    EXPECT_NEAR(certificate.bound, std::sqrt(error.pressure + error.flux),
                1e-4 * certificate.bound + 1e-9);
    EXPECT_NEAR(certificate.flux_norm, prove(system, solution.pressure, solution.flux).flux_norm,
                1e-9);
    EXPECT_LE(std::sqrt(error.flux / error.exact_flux), certificate.relative_bound + 1e-10);
    EXPECT_LE(certificate.relative_bound, tolerance);
    EXPECT_LT(system.continuity_defect(solution.flux.edges(), solution.flux.stored()), 1e-13);
  }
}

TEST(PressureSolver, ProvesItsBoundOnAForestThatIsCutIntoBoughs) {
  Random random(9);
  PressureSystem system = box_system(50, 50, 40, 1.5, random);
  // Closing most edges leaves one large compartment among thousands of small ones.
  for (double& w : system.conductance) w = random.below(5) < 3 ? 0.0 : w;
  for (double& value : system.storage) value = 1e-3 * random.uniform();
  copy(noise(system.node_count(), random), system.source);
  system.fixed = {7, 40'000, 99'999};
  for (const Index node : system.fixed) system.storage[node] = 0.0;
  ASSERT_GT(maximum_spanning_forest(*system.graph, system.conductance, system.fixed).boughs.size(),
            3U);

  const PressureSolution solution = PressureSolver().solve(system, 1e-2);
  const Certificate proven = prove(system, solution.pressure, solution.flux);
  EXPECT_NEAR(solution.certificate.bound, proven.bound, 1e-9 * proven.bound);
  EXPECT_NEAR(solution.certificate.flux_norm, proven.flux_norm, 1e-9 * proven.flux_norm);
  EXPECT_LT(system.continuity_defect(solution.flux.edges(), solution.flux.stored()), 1e-12);
}

TEST(PressureSolver, SolvesAGraphThatNeedsManyColours) {
  constexpr Index size = 150;
  std::vector<Edge> edges;
  for (Index to = 1; to < size; ++to) {
    for (Index from = 0; from < to; ++from) edges.push_back({from, to});
  }
  Random random(10);
  PressureSystem system(std::make_shared<Graph>(size, edges));
  for (double& w : system.conductance) w = std::exp(3.0 * random.normal());
  copy(noise(size, random), system.source);
  system.fixed = {size - 1};
  const PressureSolution solution = PressureSolver().solve(system, 1e-8);
  const SquaredErrors error = errors(system, to_vector(solution.pressure), solution.flux);
  EXPECT_LE(std::sqrt(error.flux / error.exact_flux), 1e-8);
  EXPECT_LT(solution.iterations, 20);
}

TEST(PressureSolver, AWildProposalCostsTimeButNotAccuracy) {
  Random random(1);
  const PressureSystem system = box_system(9, 8, 4, 2.0, random);
  for (const double size : {1e12, 1e300, std::nan("")}) {
    auto proposal = noise(system.node_count(), random);
    for (double& value : proposal) value *= size;
    const PressureSolution solution = PressureSolver().solve(system, 1e-6, proposal);
    const SquaredErrors error = errors(system, to_vector(solution.pressure), solution.flux);
    EXPECT_LE(std::sqrt(error.flux / error.exact_flux), 1e-6) << size;
  }
}

TEST(PressureSolver, FollowsEdgesThatCloseAndOpen) {
  Random random(2);
  PressureSystem system = box_system(12, 12, 2, 1.0, random);
  std::ranges::fill(system.storage, 1e-3);
  PressureSolver solver;
  for (int step = 0; step < 8; ++step) {
    for (double& w : system.conductance) w = random.below(4) == 0 ? 0.0 : std::exp(random.normal());
    const PressureSolution& solution = solver.solve(system, 1e-6);
    const SquaredErrors error = errors(system, to_vector(solution.pressure), solution.flux);
    EXPECT_LE(std::sqrt(error.flux / error.exact_flux), 1e-6);
  }
}

TEST(PressureSolver, GivesUpAHierarchyThatNoLongerFits) {
  Random random(8);
  PressureSystem system = box_system(30, 30, 10, 4.0, random);
  PressureSolver solver;
  solver.solve(system, 1e-6);
  for (double& w : system.conductance) w = 1.0 / w;
  EXPECT_LT(solver.solve(system, 1e-6).iterations, 120);
}

TEST(PressureSolver, UnitsDoNotMatter) {
  for (const double conductance : {1e-60, 1.0, 1e60}) {
    for (const double rate : {1e-60, 1.0, 1e60}) {
      Random random(3);
      PressureSystem system = box_system(20, 20, 3, 2.0, random);
      for (double& w : system.conductance) w *= conductance;
      system.source.front() = rate;
      EXPECT_LT(PressureSolver().solve(system, 1e-8).iterations, 40);
    }
  }
}

TEST(PressureSolver, GivesTheSameNumbersOnAnyThreadCountInFewIterations) {
  Random random(4);
  const PressureSystem system = box_system(60, 60, 40, 2.0, random);
  PressureSolution one, two;
  with_threads(1, [&] { one = PressureSolver().solve(system, 1e-4); });
  with_threads(2, [&] { two = PressureSolver().solve(system, 1e-4); });
  EXPECT_TRUE(one.pressure == two.pressure);
  EXPECT_TRUE(one.flux.edges() == two.flux.edges());
  EXPECT_LT(one.iterations, 25);
}

TEST(PressureSolver, TinyCellsDoNotBridgeLargeOnesInTheHierarchy) {
  Random random(7);
  PressureSystem system = box_system(24, 24, 24, 0.5, random);
  std::vector<double> size(system.node_count());
  for (double& value : size) value = random.below(2) == 0 ? 1e-6 : 1.0;
  size.front() = size.back() = 1.0;
  for (Index e = 0; e < system.edge_count(); ++e) {
    const auto [from, to] = system.graph->edges()[e];
    system.conductance[e] *= std::min(size[from], size[to]);
  }
  EXPECT_LT(PressureSolver().solve(system, 1e-6).iterations, 60);
}

TEST(PressureSolver, RefusesASealedCompartmentThatIsFilling) {
  PressureSystem system(std::make_shared<Graph>(3, std::vector<Edge>{{0, 1}}));
  system.conductance = {1.0};
  system.fixed = {2};
  system.source = {1.0, 0.0, 0.0};
  EXPECT_THAT([&] { PressureSolver().solve(system, 0.01); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("sum to 1")));
}

TEST(PressureSolver, NothingFlowingIsExact) {
  Random random(5);
  PressureSystem system = box_system(5, 5, 5, 1.0, random);
  system.source.front() = 0.0;
  const PressureSolution solution = PressureSolver().solve(system, 1e-8);
  EXPECT_EQ(solution.certificate.relative_bound, 0.0);
  EXPECT_EQ(solution.iterations, 0);
}

TEST(Projection, OfZeroIsTheExactFluxAndOfABalancedFluxIsItself) {
  Random random(6);
  const PressureSystem system = box_system(10, 10, 2, 1.5, random);
  const auto exact = system.darcy_flux(dense_solution(system));
  const auto near = [](const std::vector<double>& values) {
    return ::testing::Pointwise(::testing::DoubleNear(1e-10), values);
  };
  EXPECT_THAT(project_exactly(system, std::vector<double>(exact.size())).flux.edges(), near(exact));
  const auto balanced =
      Balancer(system).balance(system, noise(system.edge_count(), random)).edges();
  EXPECT_THAT(project_exactly(system, balanced).flux.edges(), near(to_vector(balanced)));
}

TEST(Residual, IsTheRatioOfTwoNorms) {
  PressureSystem system(std::make_shared<Graph>(3, std::vector<Edge>{{0, 1}, {1, 2}}));
  system.conductance = {2.0, 1.0};
  system.source = {4.0, 0.0, 0.0};
  system.fixed = {2};
  EXPECT_DOUBLE_EQ(system.relative_residual(std::vector{6.0, 4.0, 0.0}), 0.0);
  EXPECT_DOUBLE_EQ(system.relative_residual(std::vector{3.0, 1.0, 0.0}), 0.75);
}

}  // namespace
}  // namespace porograph
