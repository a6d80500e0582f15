#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <Eigen/SparseCholesky>

#include "connectivity/diagnostics.hpp"
#include "connectivity/field.hpp"
#include "connectivity/hydraulic.hpp"
#include "connectivity/ranking.hpp"
#include "connectivity/transient.hpp"
#include "core/error.hpp"

namespace porograph::connectivity {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::IsNan;

/// More injectors than producers and the reverse, both within one sweep of tracers and past it.
constexpr std::array<std::array<int, 2>, 4> well_counts{{{2, 3}, {11, 3}, {9, 10}, {1, 1}}};

/// Eq. 7 by sparse Cholesky, an injector at a time.
Pairs direct_response(const Field& field) {
  const PressureSystem& system = field.system;
  std::vector<bool> fixed(system.node_count());
  std::vector<Eigen::Triplet<double>> entries;
  for (const Index node : system.fixed) fixed[node] = true, entries.emplace_back(node, node, 1.0);
  for (Index e = 0; e < system.edge_count(); ++e) {
    const auto [from, to] = system.graph->edges()[e];
    for (const Index i : {from, to}) {
      for (const Index j : {from, to}) {
        const double weight = system.conductance[e];
        if (!fixed[i] && !fixed[j]) entries.emplace_back(i, j, i == j ? weight : -weight);
      }
    }
  }
  Eigen::SparseMatrix<double> matrix(system.node_count(), system.node_count());
  matrix.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors(matrix);

  Pairs response(field.wells, 0.0);
  for (std::size_t a = 0; a < response.injectors; ++a) {
    const Eigen::VectorXd pressure = factors.solve(field.injected(a));
    for (Index e = 0; e < system.edge_count(); ++e) {
      const auto [from, to] = system.graph->edges()[e];
      const double flux = system.conductance[e] * (pressure[from] - pressure[to]);
      for (std::size_t b = 0; b < response.producers; ++b) {
        const WellNodes& nodes = field.wells.producers[b];
        response(a, b) += flux * (std::ranges::count(nodes, to) - std::ranges::count(nodes, from));
      }
    }
  }
  return response.row_shares();
}

TEST(Hydraulic, BoundsHoldAgainstADirectSolveAtEveryTolerance) {
  for (const auto [injectors, producers] : well_counts) {
    const Field field(injectors, producers, injectors);
    const Pairs exact = direct_response(field);
    for (const double tolerance : {0.3, 1e-2, 1e-6, 1e-9}) {
      const HydraulicResponse response = hydraulic_response(field.system, field.wells, tolerance);
      EXPECT_LE(response.solves, std::min(injectors, producers));
      for (std::size_t i = 0; i < exact.values.size(); ++i) {
        EXPECT_NEAR(response.share.values[i], exact.values[i], response.bound.values[i] + 1e-13);
        EXPECT_LE(response.bound.values[i], tolerance);
      }
    }
  }
}

TEST(Hydraulic, AnInjectorThatReachesNoProducerHasNoShares) {
  // 0 - 1 - 2, and 3 - 4 apart; 5 is a producer with no open perforation.
  PressureSystem system(std::make_shared<Graph>(6, std::vector<Edge>{{0, 1}, {1, 2}, {3, 4}}));
  system.conductance = {1.0, 3.0, 1.0};
  const Pairs share = hydraulic_response(system, {{{1}, {3}}, {{0}, {2}, {5}}}).share;
  EXPECT_THAT(share.values, ElementsAre(DoubleNear(0.25, 1e-9), DoubleNear(0.75, 1e-9), 0.0,
                                        IsNan(), IsNan(), IsNan()));
}

TEST(Transient, MatchesASparseSolveOfEachStep) {
  for (const auto [injectors, producers] : well_counts) {
    const Field field(injectors, producers, 7);
    const int steps = 10;
    const TracerResponse response =
        tracer_response(field.flow(), {.horizons = {0.25, 1.0}, .steps = steps});
    EXPECT_LT(response.mass_error, 1e-12);

    const auto volume = Eigen::VectorXd::Map(field.pore_volume.data(), field.system.node_count());
    const double time = volume.sum() / field.sink().sum();
    Eigen::MatrixXd concentration = Eigen::MatrixXd::Zero(volume.size(), injectors);
    Pairs mass(field.wells, 0.0);
    for (int step = 1; step <= steps; ++step) {
      const double duration = time * (2 * step - 1) / (steps * steps);
      const SparseSolver factors(field.advection(1.0 / duration));
      for (int a = 0; a < injectors; ++a) {
        concentration.col(a) = factors.solve(Eigen::VectorXd(
            volume.cwiseProduct(concentration.col(a)) / duration + field.injected(a)));
        for (int b = 0; b < producers; ++b) {
          mass(a, b) += duration * field.produced(b, concentration.col(a));
        }
      }
      if (step != 5 && step != 10) continue;
      const TracerResponse::Horizon& horizon = response.horizons[step / 10];
      EXPECT_THAT(horizon.share.values,
                  ::testing::Pointwise(DoubleNear(1e-10), mass.row_shares().values));
      for (int a = 0; a < injectors; ++a) {
        const double injected = field.injected(a).sum() * time * horizon.pore_volumes;
        EXPECT_NEAR(horizon.unrecovered[a], 1.0 - mass.row_sum(a) / injected, 1e-10);
      }
    }
  }
}

TEST(Transient, BreakthroughOfAStirredTankIsTheAnalyticOneOrCensored) {
  const Wells wells{{{1}}, {{2}}};
  const std::vector<Edge> edges{{1, 0}, {0, 2}};
  const std::vector<double> flux{2.0, 2.0}, volume{10.0};
  const auto breakthrough = [&](double cut) {
    return tracer_response({3, edges, flux, volume, wells}, {{1.0}, cut, 2000}).breakthrough(0, 0);
  };
  EXPECT_NEAR(breakthrough(0.5), 5.0 * std::log(2.0), 2e-3);
  EXPECT_THAT(breakthrough(0.7), IsNan());
}

TEST(Transient, RefusesHorizonsThatMeanNothing) {
  for (const double horizon : {0.0, -1.0, 1e9, undefined}) {
    EXPECT_THROW(TracerOptions{{horizon}}.validate(), InputError);
  }
}

TEST(Diagnostics, MatchASparseSolveAndAddUp) {
  for (const auto [injectors, producers] : well_counts) {
    const Field field(injectors, producers, 3);
    const FlowDiagnostics found = diagnose(field.flow());
    const SparseSolver factors(field.advection(0.0));
    const auto volume = Eigen::VectorXd::Map(field.pore_volume.data(), field.system.node_count());
    const Eigen::VectorXd time = factors.solve(Eigen::VectorXd(volume));
    for (Index cell = 0; cell < volume.size(); ++cell) {
      EXPECT_NEAR(found.injectors.time_of_flight[cell], time[cell], 1e-8 * time[cell]);
    }
    for (int a = 0; a < injectors; ++a) {
      const Eigen::VectorXd share = factors.solve(field.injected(a));
      for (int b = 0; b < producers; ++b) {
        EXPECT_NEAR(found.rate(a, b), field.produced(b, share), 1e-10);
      }
      EXPECT_NEAR(found.rate.row_sum(a), field.injected(a).sum(), 1e-10);
      EXPECT_NEAR(found.injectors.volume[a], share.dot(volume), 1e-8);
      EXPECT_NEAR(found.volume.row_sum(a), found.injectors.volume[a], 1e-7);
    }
    for (int b = 0; b < producers; ++b) {
      EXPECT_NEAR(found.rate.column_sum(b), found.producers.rate[b], 1e-10);
      EXPECT_NEAR(found.volume.column_sum(b), found.producers.volume[b], 1e-7);
    }
  }
}

TEST(Diagnostics, TwoLayersAndAnIsolatedCellGiveTheLorenzCoefficientByHand) {
  // Equal cells 0 and 1 carry 3 and 1 from node 3 to node 4; cell 2 is as large as both.
  const Wells wells{{{3}}, {{4}}};
  const std::vector<Edge> edges{{3, 0}, {3, 1}, {0, 4}, {1, 4}};
  const std::vector<double> flux{3.0, 1.0, 3.0, 1.0}, volume{1.0, 1.0, 2.0};
  const FlowDiagnostics found = diagnose({5, edges, flux, volume, wells});
  EXPECT_NEAR(found.capacity.lorenz, 2.0 * (0.25 * 0.375 + 0.25 * 0.875 + 0.5) - 1.0, 1e-9);
  EXPECT_NEAR(found.capacity.sweep_at(1.0 / 3.0), 0.25 + 0.25 / 3.0, 1e-9);
  EXPECT_NEAR(found.capacity.sweep_at(5.0), 0.5, 1e-9);
  EXPECT_EQ(found.injectors.unreached_volume, 2.0);
  EXPECT_THAT(found.injectors.region, ElementsAre(0.0, 0.0, IsNan()));
}

TEST(Diagnostics, NothingFlowingLeavesEverythingUndefined) {
  const Wells wells{{{0}}, {{1}}};
  const std::vector<Edge> edges{{0, 1}};
  const std::vector<double> flux{0.0}, volume{1.0, 1.0};
  const FrozenFlow flow{2, edges, flux, volume, wells};
  EXPECT_EQ(diagnose(flow).injectors.unreached_volume, 2.0);
  EXPECT_THAT(diagnose(flow).capacity.lorenz, IsNan());
  EXPECT_THAT(tracer_response(flow).horizons[0].share(0, 0), IsNan());
}

TEST(Ranking, TiesShareTheirRanksAndCensoredValuesAreLeftOut) {
  // The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
  EXPECT_NEAR(rank_correlation(std::vector{1.0, 2.0, 2.0, 9.0, 5.0},
                               std::vector{0.1, 0.7, 0.3, 0.8, undefined}),
              3.0 / std::sqrt(10.0), 1e-14);
  EXPECT_THAT(rank_correlation(std::vector{1.0, 1.0}, std::vector{1.0, 2.0}), IsNan());
  EXPECT_EQ(top_agreement(std::vector{2.0, 2.0, 1.0}, std::vector{0.0, 5.0, 1.0}), 1.0);
  EXPECT_EQ(top_agreement(std::vector{2.0, 1.0}, std::vector{undefined, 0.0}), 0.0);
  EXPECT_THAT(top_agreement(std::vector{2.0}, std::vector{undefined}), IsNan());
}

}  // namespace
}  // namespace porograph::connectivity
