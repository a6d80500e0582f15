#include <gmock/gmock.h>
#include <unistd.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "engine/simulation.hpp"
#include "learning/generate/field.hpp"
#include "learning/networks/learned_multigrid.hpp"
#include "learning/networks/methods.hpp"
#include "learning/networks/selector.hpp"
#include "learning/networks/transfer.hpp"
#include "learning/train/learned_samples.hpp"
#include "learning/train/metrics.hpp"
#include "learning/train/training.hpp"
#include "support/cases.hpp"
#include "support/systems.hpp"

namespace porograph {
namespace {
namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Compares a gradient with central differences along it and along a random direction.
void check_gradient(nn::Parameters& parameters, FunctionRef<double(std::span<float>)> loss) {
  const std::span<float> values = parameters.values();
  const std::vector<float> start(values.begin(), values.end());
  std::vector<float> gradient(values.size());
  loss(gradient);
  Random random(1);
  for (const double noise : {0.0, 2.0}) {
    std::vector<double> direction(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      direction[i] = gradient[i] * (1.0 + noise * random.normal());
    const double slope =
        std::inner_product(gradient.begin(), gradient.end(), direction.begin(), 0.0);
    const auto at = [&](double step) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<float>(start[i] + step * direction[i]);
      return loss({});
    };
    const double step = 1e-3 / std::abs(slope);
    EXPECT_NEAR((at(step) - at(-step)) / (2.0 * step) / slope, 1.0, 0.03);
  }
}

std::vector<double> proposed_flux(const Sample& sample, const Monitor& monitor = {}) {
  Proposal proposal;
  choose_methods({"gnn", "classical"}).proposer(monitor)->propose(sample.step(), proposal);
  return proposal.flux;
}

TEST(TransferNetwork, HasTheGradientOfItsLoss) {
  const Sample sample = voronoi_sample("multiwell", 1, 600);
  const BalancedFlux flux = PressureSolver().solve(sample.system, 1e-3).flux;
  const TransferInput input(sample.system, {});
  TransferNetwork network(8, 2, 1);
  nn::Tape tape;
  check_gradient(network.parameters(), [&](std::span<float> gradient) {
    return network.loss(input, flux, 1, tape, gradient);
  });
}

TEST(TransferNetwork, ShipsWithinItsErrorOnSmallAndLargeCases) {
  EXPECT_LE(TransferNetwork::shipped()->parameters().count(), 66242);
  for (const int cells : {500, 50'000}) {
    for (const Sample& sample : {field_sample(1, cells), voronoi_sample("id", 1, cells)}) {
      PressureSolver solver;
      const auto& exact = solver.solve(sample.system, 1e-6, sample.start).flux.edges();
      EXPECT_LT(relative_error(proposed_flux(sample), exact), cells == 500 ? 0.07 : 0.2);
    }
  }
}

TEST(TransferNetwork, FollowsRatesAndIgnoresUnits) {
  Sample sample = voronoi_sample("multiwell", 2, 700);
  std::vector<double> expected = proposed_flux(sample);
  for (double& value : sample.system.conductance) value *= 8.64e12;
  for (double& value : sample.system.source) value *= -3.7;
  for (double& value : expected) value *= -3.7;
  EXPECT_LT(relative_error(proposed_flux(sample), expected), 1e-6);
}

TEST(TransferNetwork, IgnoresNumberingAndEdgeDirection) {
  const Sample sample = field_sample(3, 900);
  const PressureSystem& system = sample.system;
  const Index cells = sample.grid->cell_count(), last_edge = system.edge_count() - 1;
  // Cells go in strides, and wells and edges backwards.
  const auto moved = [&](Index node) {
    return node < cells ? node * 7919 % cells : cells + system.node_count() - 1 - node;
  };
  std::vector<Edge> edges;
  for (Index e = last_edge; e >= 0; --e) {
    edges.push_back({moved(system.graph->edges()[e].to), moved(system.graph->edges()[e].from)});
  }
  const auto grid = std::make_shared<Grid>(*sample.grid);
  Sample other{
      grid, PressureSystem(std::make_shared<Graph>(system.node_count(), edges)), {}, sample.start};
  std::ranges::reverse_copy(system.conductance, other.system.conductance.begin());
  for (Index e = 0; e <= last_edge; ++e) other.system.drive[last_edge - e] = -system.drive[e];
  for (const Index node : system.fixed) other.system.fixed.push_back(moved(node));
  for (Index node = 0; node < system.node_count(); ++node) {
    other.system.source[moved(node)] = system.source[node];
    other.system.storage[moved(node)] = system.storage[node];
    other.system.datum[moved(node)] = system.datum[node];
    other.start[moved(node)] = sample.start[node];
    if (node >= cells) continue;
    grid->position[moved(node)] = sample.grid->position[node];
    grid->depth[moved(node)] = sample.grid->depth[node];
  }
  std::vector<double> flux = proposed_flux(other);
  std::ranges::reverse(flux);
  for (double& value : flux) value = -value;
  EXPECT_LT(relative_error(flux, proposed_flux(sample)), 1e-6);
}

TEST(TransferNetwork, WarnsOnlyOutsideItsRange) {
  std::string warnings;
  const Monitor monitor{{}, [&](std::string_view text) { warnings += text; }};
  proposed_flux(field_sample(1, 800), monitor);
  EXPECT_EQ(warnings, "");
  proposed_flux(field_sample(1, 6000), monitor);
  EXPECT_THAT(warnings, HasSubstr("nodes is"));
}

TEST(LearnedMultigrid, HasTheGradientOfItsLoss) {
  Random random(1);
  // Small enough for two levels: deeper ones are rebuilt from the weights, which is not smooth.
  const PressureSystem system = testing::box_system(7, 6, 4, 1.0, random);
  nn::Matrix errors(system.node_count(), 8);
  for (Index node = 0; node + 1 < system.node_count(); ++node) {
    for (Index column = 0; column < 8; ++column)
      errors(node, column) = static_cast<float>(random.normal());
  }
  for (const Index width : {0, 8}) {
    MultigridNetwork network(width, 1);
    nn::Tape tape;
    check_gradient(network.parameters(), [&](std::span<float> gradient) {
      return network.loss(system, {}, errors, tape, gradient);
    });
  }
}

TEST(LearnedMultigrid, IsSymmetricPositiveDefiniteForWildWeightsAndOldOnes) {
  Random random(2);
  PressureSystem system = testing::box_system(9, 8, 5, 1.0, random);
  const auto network = std::make_shared<MultigridNetwork>(8, 1);
  for (float& value : network->parameters().values())
    value *= static_cast<float>(2.0 * random.normal());
  LearnedMultigrid multigrid(network);
  multigrid.rebuild(system, {});
  for (double& value : system.conductance) value *= std::exp(random.normal());
  multigrid.update(system, {});

  const Index free = system.node_count() - 1;
  Eigen::MatrixXd matrix(free, free);
  std::vector<double> column(free + 1);
  for (Index node = 0; node < free; ++node) {
    std::vector<double> unit(free + 1);
    unit[node] = 1.0;
    multigrid.apply(unit, column);
    for (Index row = 0; row < free; ++row) matrix(row, node) = column[row];
  }
  EXPECT_LT((matrix - matrix.transpose()).norm(), 1e-5 * matrix.norm());
  EXPECT_EQ(matrix.llt().info(), Eigen::Success);
}

TEST(LearnedMultigrid, SolvesAwkwardSystems) {
  Random random(3);
  for (const Index size : {2, 30, 400}) {
    const PressureSystem system = testing::random_system(size, random);
    PressureSolver solver(std::make_unique<LearnedMultigrid>());
    EXPECT_LT(relative_error(solver.solve(system, 1e-9).flux.edges(),
                             PressureSolver().solve(system, 1e-9).flux.edges()),
              1e-6);
  }
}

TEST(LearnedMultigrid, BeatsBothControlsAndRepeatsOnAnyThreads) {
  const Sample sample = field_sample(2, 60'000);
  const auto solve = [&](std::unique_ptr<Preconditioner> preconditioner) {
    return PressureSolver(std::move(preconditioner)).solve(sample.system, 1e-8, sample.start);
  };
  const PressureSolution learned = solve(std::make_unique<LearnedMultigrid>());
  EXPECT_LT(learned.iterations, solve(nullptr).iterations);
  EXPECT_LT(
      learned.iterations,
      solve(std::make_unique<LearnedMultigrid>(MultigridNetwork::shipped_formula())).iterations);
  with_threads(1, [&] {
    EXPECT_TRUE(solve(std::make_unique<LearnedMultigrid>()).pressure == learned.pressure);
  });
}

TEST(Selector, LearnsOnlyWhereTheSetUpIsRepaid) {
  const auto choice = [](double tolerance, double steps_left, int set_ups) {
    PreconditionerChoice chosen;
    for (int step = 1; step <= 6; ++step)
      select_by_time({2000, tolerance, steps_left, 1.0, 10, set_ups}, chosen);
    return chosen.rival;
  };
  EXPECT_TRUE(choice(1e-6, 100, 0));
  EXPECT_FALSE(choice(1e-2, 100, 0));
  EXPECT_FALSE(choice(1e-6, 5, 0));
  EXPECT_FALSE(choice(1e-6, 100, 1));
}

TEST(Selector, SavesIterationsAndKeepsTheBound) {
  const auto model = std::make_shared<const Case>(generate_field(3, 2000));
  const auto iterations = [&](const char* preconditioner, double tolerance) {
    SimulationOptions options;
    options.settings.tolerance = tolerance;
    options.methods = choose_methods({"auto", preconditioner});
    Simulation simulation(model, options);
    while (!simulation.finished()) simulation.advance();
    int sum = 0;
    for (const StepRecord& step : simulation.steps()) {
      EXPECT_LE(step.relative_bound, tolerance);
      sum += step.iterations;
    }
    return sum;
  };
  EXPECT_EQ(iterations("auto", 1e-2), iterations("classical", 1e-2));
  EXPECT_LT(iterations("auto", 1e-9), iterations("classical", 1e-9));
}

TEST(Proposal, OfANetworkGivesTheSameForecast) {
  const auto model = std::make_shared<const Case>(testing::five_spot(11, 3));
  for (const double tolerance : {1e-2, 1e-7}) {
    const auto wells = [&](const char* proposal) {
      Simulation simulation(model,
                            {{.tolerance = tolerance}, choose_methods({proposal, "classical"})});
      while (!simulation.finished()) simulation.advance();
      for (const StepRecord& step : simulation.steps()) {
        EXPECT_LE(step.relative_bound, tolerance);
        EXPECT_LE(step.continuity_defect, 1e-12);
        EXPECT_LE(std::max(step.oil_balance, step.water_balance), 1e-10);
      }
      return simulation.state().wells;
    };
    const std::vector<WellState> classical = wells("history"), learned = wells("gnn");
    for (std::size_t well = 1; well < 4; ++well) {
      const double oil = classical[well].total.produced.oil;
      EXPECT_NEAR(learned[well].total.produced.oil, oil, std::max(tolerance, 1e-4) * oil);
    }
  }
}

struct LearnedTraining : ::testing::TestWithParam<std::string> {
  LearnedTraining() {
    request.output = folder / "model";
    request.network = GetParam();
    request.reservoirs = 10;
    request.cells = {300};
    request.plan.batch = 2;
  }
  ~LearnedTraining() override { fs::remove_all(folder); }

  fs::path folder = fs::temp_directory_path() / ("porograph-learned-" + std::to_string(getpid()));
  TrainingRequest request;
};

TEST_P(LearnedTraining, LearnsAndResumesToTheSameBits) {
  request.plan.updates = 1;
  const double untrained = train_network(request).validation_loss;
  request.plan.updates = 40;
  with_threads(1, [&] { EXPECT_LT(train_network(request).validation_loss, untrained); });
  const std::string straight = read_file(request.output);
  const auto stop = [](std::string_view stage, double fraction) {
    if (stage.starts_with("training") && fraction >= 0.5) throw Interrupted();
  };
  EXPECT_THROW(train_network(request, {stop, {}}), Interrupted);
  request.resume = true;
  EXPECT_EQ(train_network(request).first_update, 20);
  EXPECT_TRUE(read_file(request.output) == straight);
}

TEST_P(LearnedTraining, WritesAModelThatIsRefusedWhenMisusedOrDamaged) {
  request.plan.updates = 1;
  request.start = built_in_model;
  train_network(request);
  EXPECT_NO_THROW(choose_methods({"gnn", "learned", request.output}));
  EXPECT_THAT(
      [&] {
        choose_methods({"auto", "auto", request.output});
      },
      ThrowsMessage<InputError>(HasSubstr("nothing would use")));
  std::string bytes = read_file(request.output);
  bytes[bytes.size() - 2] ^= 1;
  write_file(request.output, bytes);
  EXPECT_THROW(choose_methods({"gnn", "learned", request.output}), InputError);
}

INSTANTIATE_TEST_SUITE_P(Networks, LearnedTraining, ::testing::Values("transfer", "multigrid"));

}  // namespace
}  // namespace porograph
