#include "learning/networks/network.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/parallel.hpp"
#include "learning/generate/suites.hpp"
#include "learning/nn/finite_differences.hpp"
#include "learning/nn/mutations.hpp"
#include "learning/train/examples.hpp"
#include "learning/train/metrics.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph {
namespace {

struct Problem {
  explicit Problem(int cells = 0, const char* suite = "id")
      : reservoir(generate_reservoir(find_suite(suite), 7, cells)),
        saturation(reservoir.grid.cell_count(), 0.3),
        system(reservoir.system(0, saturation)) {}

  /// Makes each patch a node of its own, as in a deck.
  void add_well_nodes() {
    const Index cells = reservoir.grid.cell_count();
    LargeVector<Edge> edges = reservoir.grid.faces;
    for (const Index well : {0, 1}) {
      for (const Index cell : reservoir.wells[well].cells) edges.push_back({cell, cells + well});
    }
    LargeVector<double> conductance = system.conductance;
    conductance.resize(edges.size(), 1e-8);
    system = PressureSystem(std::make_shared<Graph>(cells + 2, edges));
    system.conductance = conductance;
    system.source[cells] = 0.01;
    system.fixed = {cells + 1};
  }

  Proposal propose(
      const std::shared_ptr<const PaperNetwork>& network = PaperNetwork::shipped()) const {
    const std::vector<double> previous(system.node_count(), 1e7);
    Proposal proposal;
    NetworkProposer(network).propose({system, reservoir.grid, saturation, previous}, proposal);
    return proposal;
  }

  Reservoir reservoir;
  std::vector<double> saturation;
  PressureSystem system;
};

TEST(PaperNetwork, HasThePapersParameterCount) {
  EXPECT_EQ(PaperNetwork({}, 1).parameters().count(), 66242);
}

TEST(PaperNetwork, DoublingAllRatesDoublesItsAnswerExactly) {
  for (const bool well_nodes : {false, true}) {
    Problem problem;
    if (well_nodes) problem.add_well_nodes();
    const auto direct = std::make_shared<PaperNetwork>(NetworkDesign{.rate_equivariant = false}, 1);
    const Proposal once = problem.propose(), direct_once = problem.propose(direct);
    for (double& rate : problem.system.source) rate *= 2.0;
    const Proposal twice = problem.propose();
    EXPECT_EQ(equivariance_violation(once.pressure, twice.pressure, 2.0), 0.0);
    EXPECT_EQ(equivariance_violation(once.flux, twice.flux, 2.0), 0.0);
    EXPECT_GT(equivariance_violation(direct_once.pressure, problem.propose(direct).pressure, 2.0),
              0.1);
  }
}

TEST(PaperNetwork, TheShippedModelGuessesWellWithPatchesOrWellNodes) {
  for (const bool well_nodes : {false, true}) {
    Problem problem;
    if (well_nodes) problem.add_well_nodes();
    const PressureSolution exact = PressureSolver().solve_exactly(problem.system);
    const Proposal guess = problem.propose();
    EXPECT_LT(relative_error(guess.pressure, exact.pressure), 0.35);
    if (well_nodes) continue;
    EXPECT_LT(relative_error(guess.flux, exact.flux.edges()), 0.35);
  }
}

TEST(PaperNetwork, ProposesSomethingFiniteOnAnyStep) {
  const std::vector<void (*)(PressureSystem&)> changes{
      [](PressureSystem& s) {
        s.storage.assign(s.node_count() - 2, 1e-12), s.storage.resize(s.node_count());
      },
      [](PressureSystem& s) { s.drive.assign(s.edge_count(), 1e4); },
      [](PressureSystem& s) {
        s.fixed.push_back(s.node_count() - 2), s.datum[s.node_count() - 2] = 1e7;
      },
      [](PressureSystem& s) { s.fixed.clear(), s.source.back() = -0.01; },
      [](PressureSystem& s) { s.conductance.assign(s.edge_count(), 0.0); },
  };
  for (const auto change : changes) {
    Problem problem;
    problem.add_well_nodes();
    change(problem.system);
    const Proposal guess = problem.propose();
    EXPECT_NO_THROW(require_finite(guess.pressure, problem.system.node_count(), "pressure"));
    EXPECT_NO_THROW(require_finite(guess.flux, problem.system.edge_count(), "flux"));
  }
}

TEST(PaperNetwork, ProposesRestWhenNothingFlows) {
  Problem problem;
  problem.add_well_nodes();
  problem.system.source.assign(problem.system.node_count(), 0.0);
  problem.system.datum.back() = 5.0;
  EXPECT_THAT(problem.propose().pressure, ::testing::Each(5.0));
  EXPECT_THAT(problem.propose().flux, ::testing::Each(0.0));
}

TEST(PaperNetwork, RunsOnCellsWithNoFaces) {
  Grid grid;
  grid.pore_volume = grid.depth = {1.0, 1.0};
  PressureSystem system(std::make_shared<Graph>(3, std::vector<Edge>{{0, 2}}));
  system.conductance = {1.0};
  system.source = {0.0, 0.0, 2.0};
  system.storage = {1.0, 1.0, 0.0};
  const std::vector<double> zeros(3);
  for (const Grouping grouping : {Grouping::transmissibility, Grouping::kmeans, Grouping::random}) {
    Proposal proposal;
    NetworkProposer(std::make_shared<PaperNetwork>(NetworkDesign{grouping}, 1))
        .propose({system, grid, zeros, zeros}, proposal);
    EXPECT_THAT(proposal.flux, ::testing::ElementsAre(-2.0));
  }
}

TEST(PaperNetwork, GivesTheSameBitsOnAnyThreads) {
  const Problem problem(8000);
  Proposal alone;
  with_threads(1, [&] { alone = problem.propose(); });
  const Proposal together = problem.propose();
  EXPECT_EQ(together.pressure, alone.pressure);
  EXPECT_EQ(together.flux, alone.flux);
}

TEST(PaperNetwork, GroupingsHaveAsManyGroupsAndKmeansIsTheMostCompact) {
  const Problem problem(600);
  const NetworkMesh paired(problem.reservoir.grid, Grouping::transmissibility);
  const auto spread = [&](Grouping grouping) {
    const NetworkMesh mesh(problem.reservoir.grid, grouping);
    EXPECT_EQ(mesh.pool.rows(), paired.pool.rows());
    double sum = 0.0;
    for (Index group = 0; group < mesh.pool.rows(); ++group) {
      for (const int axis : {0, 1}) {
        double mean = 0.0;
        for (Index k = mesh.pool.first[group]; k < mesh.pool.first[group + 1]; ++k) {
          const double x = mesh.position[mesh.pool.entries[k].column][axis];
          sum += x * x;
          mean += x * std::sqrt(mesh.pool.entries[k].weight);
        }
        sum -= mean * mean;
      }
    }
    return sum;
  };
  EXPECT_LT(spread(Grouping::kmeans), spread(Grouping::transmissibility));
  EXPECT_LT(10.0 * spread(Grouping::transmissibility), spread(Grouping::random));
}

TEST(PaperNetwork, ItsGradientAgreesWithFiniteDifferences) {
  const Problem problem(fewest_generated_cells);
  const Example example =
      make_examples(problem.reservoir, reference_rollout(problem.reservoir), {}, 1).front();
  PaperNetwork network({}, 1);
  // No value may be exactly zero, which marks padding.
  nn::Tape tape;
  nn::AdamW optimiser(network.parameters(), {});
  nn::Floats gradient(network.parameters().values().size());
  paper_loss(network, example, tape, gradient);
  optimiser.step(network.parameters(), gradient, 1e-3);

  std::ranges::fill(gradient, 0.0F);
  paper_loss(network, example, tape, gradient);
  // A stride of 39 reaches every weight matrix and every bias of full width.
  const auto loss = [&] { return paper_loss(network, example, tape); };
  testing::expect_gradient(network.parameters().values(), gradient, loss, 5e-3, 39);
}

TEST(PaperNetwork, ItsFileSurvivesMutations) {
  const Problem problem(fewest_generated_cells);
  const std::string bytes = PaperNetwork::shipped()->to_tensors().bytes();
  testing::expect_survives_mutations(bytes, 400, [&](const std::string& damaged) {
    const auto network = std::make_shared<PaperNetwork>(nn::TensorFile::parse(damaged, "x"));
    const Proposal guess = problem.propose(network);
    EXPECT_EQ(guess.pressure.size(), fewest_generated_cells);
  });
}

}  // namespace
}  // namespace porograph
