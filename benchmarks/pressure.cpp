// Times pressure solves beside hypre's BoomerAMG-CG and CHOLMOD, on one thread and to equal true
// error:  bench_pressure cold|sequence|balance DECK [TOLERANCE]
// hypre is told just how many iterations reach our true error, and pays nothing for that or for the
// assembly of its matrix. Our time includes the certificate. Prints: work, ours, peer, its seconds.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "deck/deck.hpp"
#include "engine/simulation.hpp"
#include "fastest.hpp"
#include "peers/cholmod.hpp"
#include "peers/hypre.hpp"

namespace porograph::peers {
namespace {

/// Past this size a three-dimensional Cholesky factor takes minutes and gigabytes.
constexpr Index largest_factored = 200000;

double fastest(const PressureSystem& system, FunctionRef<void()> work) {
  return fastest_of(system.node_count() > largest_factored ? 2 : 5, work);
}

struct Peer {
  std::string name;
  double seconds = HUGE_VAL;
};

std::string name_of(HypreSettings settings) {
  return fmt::format("hypre (strength {}, {} aggressive)", settings.strength,
                     settings.aggressive_levels);
}

void print(std::string_view work, double ours, std::span<const Peer> peers) {
  const Peer& best = *std::ranges::min_element(peers, {}, &Peer::seconds);
  fmt::print("{}\t{}\t{}\t{}\n", work, ours, best.name, best.seconds);
}

/// A system, with the error that a solver must get down to.
struct Goal {
  Goal(const PressureSystem& given, std::span<const double> reached)
      : system(given),
        matrix(given),
        exact(PressureSolver().solve_exactly(given, reached).pressure),
        error(distance(given, reached, exact)) {}

  const PressureSystem& system;
  Matrix matrix;
  LargeVector<double> exact;
  double error;
};

/// Corrects `pressure` by the fewest iterations that reach the goal, and returns their time.
/// `iterations` comes in as a guess.
double reach(const Goal& goal, const HypreMatrix& matrix, const BoomerAmg& amg,
             std::vector<double>& pressure, int& iterations) {
  goal.system.impose_fixed(pressure);
  const std::vector<double> start = pressure;
  if (distance(goal.system, start, goal.exact) <= goal.error) return 0.0;
  const std::vector<double> rhs = residual(goal.system, start);
  double seconds = HUGE_VAL;
  int too_few = 0;
  int enough = 200;
  for (int trial = iterations, stride = 1; enough - too_few > 1; stride *= 2) {
    const Stopwatch stopwatch;
    std::vector<double> found = amg.solve(matrix, rhs, trial);
    const double taken = stopwatch.seconds();
    combine(1.0, start, 1.0, found);
    if (distance(goal.system, found, goal.exact) <= goal.error) {
      enough = iterations = trial;
      seconds = taken;
      pressure = std::move(found);
      trial = std::max(trial - stride, (too_few + enough) / 2);
    } else {
      too_few = trial;
      trial = std::min(trial + stride, (too_few + enough) / 2);
    }
  }
  return seconds;
}

std::vector<Peer> cold_peers(const Goal& goal, const std::vector<double>& start) {
  std::vector<Peer> peers;
  const HypreMatrix matrix(goal.matrix);
  for (const HypreSettings settings : hypre_candidates) {
    std::optional<BoomerAmg> amg;
    const double set_up = fastest(goal.system, [&] { amg.emplace(matrix, settings); });
    double solve = HUGE_VAL;
    int iterations = 8;
    fastest(goal.system, [&] {
      std::vector<double> pressure = start;
      solve = std::min(solve, reach(goal, matrix, *amg, pressure, iterations));
    });
    peers.push_back({name_of(settings), set_up + solve});
  }
  if (goal.system.node_count() <= largest_factored) {
    const std::vector<double> rhs = residual(goal.system, start);
    peers.push_back(
        {"CHOLMOD", fastest(goal.system, [&] { Cholmod(goal.matrix).solve(goal.matrix, rhs); })});
  }
  return peers;
}

void cold(const ReservoirStep& step, double tolerance) {
  const std::vector<double> start(step.previous_pressure.begin(), step.previous_pressure.end());
  LargeVector<double> reached;
  const double ours = fastest(step.system, [&] {
    reached = PressureSolver().solve(step.system, tolerance, start).pressure;
  });
  print(fmt::format("cold solve to {:g}", tolerance), ours,
        cold_peers(Goal(step.system, reached), start));
}

/// The peer projects to a true error of 1e-10, a little short of exact.
void balance(const ReservoirStep& step) {
  const PressureSystem& system = step.system;
  std::vector<double> pressure(step.previous_pressure.begin(), step.previous_pressure.end());
  system.impose_fixed(pressure);
  std::vector<double> imbalance(pressure.size());
  Balancer balancer(system);
  BalancedFlux flux;
  const double ours = fastest(system, [&] {
    balancer.update(system);
    balancer.measure(system, pressure, flux, imbalance);
    balancer.settle(system, pressure, flux);
  });
  Goal goal(system, pressure);
  goal.error *= 1e-10;
  print("tree balancing and certificate", ours, cold_peers(goal, pressure));
}

/// hypre, warm-started, with a set-up that it keeps for `reuse` steps.
struct Follower {
  HypreSettings settings;
  int reuse;
  Peer peer{fmt::format("{}, set up every {} steps", name_of(settings), reuse), 0.0};
  std::shared_ptr<const HypreMatrix> set_up_on{};
  std::shared_ptr<const BoomerAmg> amg{};
  std::vector<double> pressure{};
  int iterations = 3;
};

void sequence(const std::shared_ptr<const Case>& model, double tolerance) {
  std::vector<Follower> followers;
  for (const HypreSettings settings : hypre_candidates) {
    for (const int reuse : {5, 20}) followers.push_back({settings, reuse});
  }
  Peer direct{"CHOLMOD", 0.0};
  std::optional<Cholmod> cholmod;
  std::vector<Index> fixed;
  int step_count = 0;

  SimulationOptions options;
  options.settings.tolerance = tolerance;
  Simulation alone(model, options);
  while (!alone.finished()) alone.advance();

  options.on_step = [&](const KeptStep& kept) {
    const FlowStep& step = kept.flow;
    const Goal goal(step.problem.system, step.solution.pressure);
    const bool new_pattern =
        std::exchange(fixed, goal.system.fixed) != goal.system.fixed || step_count == 0;
    const auto matrix = std::make_shared<const HypreMatrix>(goal.matrix);
    for (Follower& follower : followers) {
      if (step_count == 0)
        follower.pressure.assign(step.problem.previous_pressure.begin(),
                                 step.problem.previous_pressure.end());
      const Stopwatch stopwatch;
      if (new_pattern || step_count % follower.reuse == 0) {
        follower.amg = std::make_shared<BoomerAmg>(*matrix, follower.settings);
        follower.set_up_on = matrix;
      }
      follower.peer.seconds += stopwatch.seconds();
      follower.peer.seconds +=
          reach(goal, *matrix, *follower.amg, follower.pressure, follower.iterations);
    }
    const Stopwatch stopwatch;
    if (new_pattern) cholmod.emplace(goal.matrix);
    cholmod->solve(goal.matrix, goal.exact);
    direct.seconds += stopwatch.seconds();
    ++step_count;
  };
  Simulation followed(model, options);
  while (!followed.finished()) followed.advance();

  std::vector<Peer> peers{direct};
  for (const Follower& follower : followers) peers.push_back(follower.peer);
  print(fmt::format("all solves of a run to {:g}", tolerance), alone.timings().pressure, peers);
}

void run(std::string_view work, const char* deck, double tolerance) {
  start_hypre();
  const auto model = read_deck(deck, Unsupported::single_phase).model;
  if (work == "sequence") return sequence(model, tolerance);
  Simulation simulation(model);
  const Probe step = simulation.probe(30.0 * units::day);
  work == "cold" ? cold(step.problem, tolerance) : balance(step.problem);
}

}  // namespace
}  // namespace porograph::peers

int main(int count, char** words) try {
  using namespace porograph;
  if (count < 3)
    throw std::runtime_error("usage: bench_pressure cold|sequence|balance DECK [TOLERANCE]");
  with_threads(1, [&] {
    peers::run(words[1], words[2], count > 3 ? std::stod(words[3]) : default_tolerance);
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
