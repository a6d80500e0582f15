#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/vectors.hpp"
#include "learning/networks/learned_multigrid.hpp"
#include "learning/networks/transfer.hpp"
#include "learning/train/fitting.hpp"
#include "learning/train/learned_samples.hpp"
#include "learning/train/metrics.hpp"
#include "learning/train/networks.hpp"
#include "numerics/solver/multigrid.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph {
namespace {

/// A gradient takes about 5 kB for each node.
constexpr double most_nodes = 2e6;
/// About 16 GB of equations.
constexpr double most_nodes_in_all = 1e8;
constexpr std::size_t most_held_out = 48;
/// Of the balanced flux in the transfer network's loss. Its error moves no minimum.
constexpr double flux_tolerance = 2e-3;
/// Each multigrid equation comes with this many draws of random errors.
constexpr std::size_t draws = 1000;

struct Equation {
  PressureSystem system;
  std::vector<Index> floating_roots;
  BalancedFlux flux{};
};

struct Data {
  std::vector<Equation> training, validation;
  std::size_t cases = 0;
  std::size_t held_out = 0;
};

/// Four in five are fields, and the rest the paper's Voronoi reservoirs.
Sample draw(const TrainingRequest& request, std::size_t i) {
  // Far from the small seeds that users give to `generate`.
  const std::uint64_t seed = ((request.plan.seed + 1) << 32) + i;
  Random random(seed, 1);
  const int cells = request.cells[random.below(request.cells.size())];
  constexpr std::array suites{"id", "heterogeneity", "multiwell", "multiwell-heterogeneity"};
  if (i % 5 != 4) return field_sample(seed, cells);
  return voronoi_sample(suites[random.below(suites.size())], seed, cells);
}

std::vector<Sample> samples_of(const TrainingRequest& request, std::size_t i,
                               std::atomic<std::int64_t>& nodes, const Monitor& monitor) {
  if (request.files.empty()) return {draw(request, i)};
  const auto model = read_any_case(request.files[i], monitor);
  require_range(fmt::format("the number of cells in {}", request.files[i].string()),
                model->grid.cell_count(), 1, most_nodes);
  nodes += std::int64_t{model->grid.cell_count()} * request.states;
  require_range("cells times states", static_cast<double>(nodes), 1, most_nodes_in_all);
  return run_samples(model, request.states, monitor);
}

/// Holds out one case in ten or, of a single case, its last state.
Data prepare(const TrainingRequest& request, FunctionRef<Equation(Sample&)> convert,
             TrainingRange& range, const Monitor& monitor) {
  Data data;
  data.cases = request.files.empty() ? request.reservoirs : request.files.size();
  std::vector<std::vector<Equation>> equations(data.cases);
  std::atomic<int> done = 0;
  std::atomic<std::int64_t> nodes = 0;
  parallel_for(data.cases, [&](std::size_t i) {
    for (Sample& sample : samples_of(request, i, nodes, monitor))
      equations[i].push_back(convert(sample));
    monitor.progress("preparing cases", ++done / static_cast<double>(data.cases));
  });
  data.held_out = std::min({(data.cases + 9) / 10, data.cases - 1, most_held_out});
  for (std::size_t i = 0; i < data.cases; ++i) {
    auto& part = i + data.held_out < data.cases ? data.training : data.validation;
    std::ranges::move(equations[i], std::back_inserter(part));
  }
  if (data.held_out == 0) {
    monitor.warn("one case leaves none to hold out, so validation uses its last state");
    data.validation = {data.training.back()};
    if (data.training.size() > 1) data.training.pop_back();
  }
  for (const Equation& equation : data.training) range.include(equation.system);
  return data;
}

template <class Network>
TrainingReport fit_to(Network& network, TrainingTask task, const Data& data,
                      const TrainingRequest& request, const Monitor& monitor) {
  double digest = 0.0;
  for (const Equation& equation : data.training)
    digest += std::log(norm(equation.system.conductance) + 1e-300);
  const std::size_t parameters = network.parameters().count();
  const Fit done = fit(
      network.parameters(), std::move(task), request.plan, [&] { return network.to_tensors(); },
      fmt::format("{} parameters, {} states ({:.9g})", parameters, data.training.size(), digest),
      request.output, request.resume, monitor);
  return {parameters,        data.cases - data.held_out, data.held_out,
          done.first_update, done.best_update,           done.validation_loss};
}

/// Errors as a solver meets them: in half of the columns with equal energy at every scale, and in
/// the others mostly smooth.
nn::Matrix random_errors(const Equation& equation, std::uint64_t seed) {
  constexpr Index columns = 8;
  const PressureSystem& system = equation.system;
  Multigrid multigrid;
  multigrid.rebuild(system, equation.floating_roots);
  Random random(seed);
  nn::Matrix errors(system.node_count(), columns);
  std::vector<double> load(system.node_count()), error(load.size());
  for (Index column = 0; column < columns; ++column) {
    std::ranges::fill(load, 0.0);
    for (Index e = 0; e < system.edge_count(); ++e) {
      const double flow = std::sqrt(system.conductance[e]) * random.uniform(-1.0, 1.0);
      load[system.graph->edges()[e].from] += flow;
      if (column % 2 == 0) load[system.graph->edges()[e].to] -= flow;
    }
    multigrid.apply(load, error);
    const double length = std::max(norm(error), 1e-300);
    for (Index node = 0; node < system.node_count(); ++node) {
      errors(node, column) = static_cast<float>(error[node] / length);
    }
  }
  return errors;
}

void measure(const TransferNetwork& network, std::span<const Equation> equations,
             TrainingReport& report) {
  nn::Tape tape;
  const auto count = static_cast<double>(equations.size());
  for (const auto& [system, roots, flux] : equations) {
    const std::vector<double> pressure = network.predict(TransferInput(system, roots), tape);
    const PressureSolution exact = PressureSolver().solve_exactly(system);
    report.pressure_error += relative_error(pressure, exact.pressure) / count;
    report.flux_error += relative_error(system.darcy_flux(pressure), exact.flux.edges()) / count;
  }
}

}  // namespace

TrainingReport train_transfer(const TrainingRequest& request, const Monitor& monitor) {
  TransferNetwork network = [&] {
    if (request.start == built_in_model) return *TransferNetwork::shipped();
    if (!request.start.empty()) return TransferNetwork(nn::TensorFile::read(request.start));
    return TransferNetwork(request.width, request.members, request.plan.seed);
  }();
  const auto convert = [](Sample& sample) {
    const StandardOrder order(*sample.grid, *sample.system.graph);
    Equation equation{order.correction_system(sample.system, sample.start), {}};
    equation.floating_roots = floating_roots(equation.system);
    equation.flux = PressureSolver().solve(equation.system, flux_tolerance).flux;
    return equation;
  };
  const Data data = prepare(request, convert, network.range, monitor);

  // Example i is for member i % members, and each member draws its own batch.
  const std::size_t members = network.members();
  const auto loss = [&](std::span<const Equation> from, std::size_t i, nn::Tape& tape,
                        std::span<float> gradient) {
    const auto& [system, roots, flux] = from[i / members];
    return network.loss(TransferInput(system, roots), flux, static_cast<int>(i % members), tape,
                        gradient);
  };
  TrainingTask task{
      members * data.training.size(),
      [&](std::size_t i, nn::Tape& tape, std::span<float> gradient) {
        return loss(data.training, i, tape, gradient);
      },
      members * data.validation.size(),
      [&](std::size_t i, nn::Tape& tape) { return loss(data.validation, i, tape, {}); },
      [&](int /*update*/, Random& random) {
        std::vector<std::size_t> chosen(members * request.plan.batch);
        for (std::size_t k = 0; k < chosen.size(); ++k) {
          chosen[k] = members * random.below(data.training.size()) + k % members;
        }
        return chosen;
      }};
  TrainingReport report = fit_to(network, std::move(task), data, request, monitor);
  measure(network, data.validation, report);
  return report;
}

TrainingReport train_multigrid(const TrainingRequest& request, const Monitor& monitor) {
  MultigridNetwork network = [&] {
    if (request.start == built_in_model) return *MultigridNetwork::shipped();
    if (!request.start.empty()) return MultigridNetwork(nn::TensorFile::read(request.start));
    return MultigridNetwork(request.network == "formula" ? 0 : request.width, request.plan.seed);
  }();
  const auto convert = [](Sample& sample) {
    std::vector<Index> roots = floating_roots(sample.system);
    return Equation{std::move(sample.system), std::move(roots)};
  };
  const Data data = prepare(request, convert, network.range, monitor);

  const auto loss = [&](const Equation& equation, std::size_t seed, nn::Tape& tape,
                        std::span<float> gradient) {
    return network.loss(equation.system, equation.floating_roots, random_errors(equation, seed),
                        tape, gradient);
  };
  TrainingTask task{
      draws * data.training.size(),
      [&](std::size_t i, nn::Tape& tape, std::span<float> gradient) {
        return loss(data.training[i / draws], i, tape, gradient);
      },
      data.validation.size(),
      [&](std::size_t i, nn::Tape& tape) { return loss(data.validation[i], i, tape, {}); }};
  TrainingReport report = fit_to(network, std::move(task), data, request, monitor);
  report.pressure_error = report.flux_error = NAN;
  return report;
}

}  // namespace porograph
