#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "learning/study/corrector.hpp"
#include "learning/study/methods.hpp"
#include "learning/study/selection.hpp"
#include "learning/train/metrics.hpp"
#include "numerics/solver/history_proposer.hpp"
#include "numerics/solver/multigrid.hpp"

namespace porograph::study {
namespace {

constexpr PaperFigure paper[]{
    {"mesh, tolerance 0.1", "selector", "iterations_reduction", 0.141},
    {"heterogeneity, tolerance 0.1", "selector", "iterations_reduction", 0.143},
    {"rapid, tolerance 0.1", "selector", "iterations_reduction", 0.190},
    {"combined, tolerance 0.1", "selector", "iterations_reduction", 0.044},
    {"least, tolerance 0.1", "selector", "strict_agreement", 0.973},
    {"greatest, tolerance 0.1", "selector", "strict_agreement", 0.990},
    {"least, tolerance 0.1", "selector", "regret", 0.03},
    {"greatest, tolerance 0.1", "selector", "regret", 0.18},
};

const Names suites{"id", "mesh", "heterogeneity", "rapid", "combined"};

struct Cost {
  int iterations;
  double seconds;
};

/// One step of a reference rollout, solved from both candidates to each tolerance.
struct Transition {
  Selector::Situation situation;
  std::vector<Cost> previous, corrected;
  double network_seconds, feature_seconds;
};

/// The cost of reaching each of the falling tolerances, counted from when `clock` started.
std::vector<Cost> solve(const PressureSystem& system, Preconditioner& preconditioner,
                        std::span<const double> start, std::span<const double> tolerances,
                        const Stopwatch& clock) {
  Correction correction(system, preconditioner, start);
  std::vector<Cost> costs(tolerances.size());
  for (std::size_t i = 0; i < costs.size(); ++i) {
    costs[i] = {correction.until_residual(tolerances[i]).iterations(), clock.seconds()};
  }
  return costs;
}

std::vector<Cost> solve_by_jacobi(const PressureSystem& system, std::span<const double> start,
                                  std::span<const double> tolerances) {
  const Stopwatch clock;
  Jacobi jacobi(system);
  return solve(system, jacobi, start, tolerances, clock);
}

Selector::Situation describe(const Subject& subject, int step, std::span<const double> previous,
                             std::span<const double> corrected) {
  const Reservoir& reservoir = subject.reservoir;
  const PressureSystem& system = subject.reference.steps[step].system;
  Selector::Situation now{};
  for (std::size_t well = 0; well < reservoir.wells.size(); ++well) {
    const bool open = reservoir.controls[step][well] > 0.0;
    if (open) ++now.open_wells;
    if (open != (reservoir.controls[step - 1][well] > 0.0)) ++now.switched_wells;
  }
  now.rate_ratio = reservoir.total_rate(step) / reservoir.total_rate(step - 1);
  now.previous_residual = system.relative_residual(previous);
  now.corrected_residual = system.relative_residual(corrected);
  now.correction_size = relative_error(corrected, previous);
  now.nodes = system.node_count();
  return now;
}

std::vector<Transition> transitions(const Model& model, const Subject& subject,
                                    std::span<const double> tolerances) {
  NetworkProposer network(model, PaperNetwork::Heads::pressure);
  std::vector<Transition> result;
  for (int step = 1; step < subject.reservoir.step_count(); ++step) {
    const Snapshot& state = subject.reference.steps[step];
    const std::vector<double> previous = previous_pressure(subject, step);
    Proposal corrected;
    const Stopwatch clock;
    network.correct(state.step(subject.reservoir.grid), previous, corrected);
    const double network_seconds = clock.seconds();
    const Selector::Situation situation = describe(subject, step, previous, corrected.pressure);
    const double feature_seconds = clock.seconds() - network_seconds;
    result.push_back({situation, solve_by_jacobi(state.system, previous, tolerances),
                      solve_by_jacobi(state.system, corrected.pressure, tolerances),
                      network_seconds, feature_seconds});
  }
  return result;
}

std::vector<Selector::Lesson> lessons(const Laboratory& lab, const Model& model,
                                      const std::string& role, int count,
                                      std::span<const double> tolerances) {
  std::vector<Selector::Lesson> result;
  for (int i = 0; i < count; ++i) {
    const Subject subject = lab.subject(find_suite("multiwell"), lab.seed(role, i));
    for (Transition& one : transitions(model, subject, tolerances)) {
      for (std::size_t t = 0; t < tolerances.size(); ++t) {
        one.situation.tolerance = tolerances[t];
        result.push_back({one.situation, one.previous[t].iterations - one.corrected[t].iterations});
      }
    }
  }
  return result;
}

/// A correcting network and its selector, both frozen before any test reservoir is drawn.
struct Learner {
  Model model;
  std::unique_ptr<Selector> selector;
};

Learner train(const Laboratory& lab, std::size_t number, std::span<const double> tolerances) {
  const int reservoirs = lab.request().training_reservoirs;
  const std::string role = fmt::format("correction {}", number);
  const Model network = train_corrector(lab, role);
  // The selector must see the network on reservoirs that the network has not learnt.
  const auto taught = lessons(lab, network, role + " selector", 8 * reservoirs, tolerances);
  const auto tested = lessons(lab, network, role + " validation", reservoirs, tolerances);
  return {network, std::make_unique<Selector>(lab, taught, tested, role + " selector")};
}

void add_cost(std::string_view method, Cost cost, double overhead, Scores& scores) {
  scores.add(method, "iterations", cost.iterations);
  scores.add(method, "wall_time_seconds", cost.seconds + overhead);
}

void score_choice(std::string_view method, bool network, Cost previous, Cost corrected,
                  double overhead, Scores& scores) {
  const Cost cost = network ? corrected : previous;
  const int regret = cost.iterations - std::min(previous.iterations, corrected.iterations);
  add_cost(method, cost, overhead, scores);
  scores.add(method, "network_chosen", network ? 1.0 : 0.0);
  scores.add(method, "regret", regret);
  const double agrees = regret == 0 ? 1.0 : 0.0;
  scores.add(method, "strict_agreement",
             previous.iterations == corrected.iterations ? NAN : agrees);
}

/// `scores` has an entry for each tolerance.
void score_learner(const Learner& learner, const Subject& subject,
                   std::span<const double> tolerances, std::span<Scores> scores) {
  nn::Tape tape;
  for (Transition& one : transitions(learner.model, subject, tolerances)) {
    const double overhead = one.network_seconds + one.feature_seconds;
    for (std::size_t t = 0; t < tolerances.size(); ++t) {
      const Cost previous = one.previous[t], corrected = one.corrected[t];
      one.situation.tolerance = tolerances[t];
      const Stopwatch clock;
      const bool chosen = learner.selector->prefers_network(one.situation, tape);
      const double choosing = clock.seconds();
      const bool smaller = one.situation.corrected_residual < one.situation.previous_residual;
      const bool better = corrected.iterations < previous.iterations;
      add_cost("previous", previous, 0.0, scores[t]);
      add_cost("gnn", corrected, one.network_seconds, scores[t]);
      score_choice("residual gate", smaller, previous, corrected, overhead, scores[t]);
      score_choice("selector", chosen, previous, corrected, overhead + choosing, scores[t]);
      add_cost("oracle", better ? corrected : previous, better ? one.network_seconds : 0.0,
               scores[t]);
    }
  }
}

/// The engine's own method, stopped by the same residual. Its iterations are multigrid cycles.
void score_history(const Subject& subject, std::span<const double> tolerances,
                   std::span<Scores> scores) {
  const std::vector<Snapshot>& steps = subject.reference.steps;
  const std::vector<double> rest(subject.reservoir.grid.cell_count());
  PressureHistory earlier;
  const auto problem = [&](std::size_t step) {
    ReservoirStep result = steps[step].step(subject.reservoir.grid);
    result.previous_pressure = step == 0 ? rest : steps[step - 1].pressure;
    result.history = &earlier;
    return result;
  };
  HistoryProposer history;
  Multigrid multigrid;
  for (std::size_t step = 1; step < steps.size(); ++step) {
    const PressureSystem& system = steps[step].system;
    const Stopwatch clock;
    earlier.extend(earlier, problem(step - 1).previous_pressure, steps[step - 1].pressure);
    const Proposal start = predict(history, problem(step));
    const double proposing = clock.seconds();
    if (step == 1 || system.fixed != steps[step - 1].system.fixed) {
      multigrid.rebuild(system, {});
    } else {
      multigrid.update(system, {});
    }
    const auto cycles = solve(system, multigrid, start.pressure, tolerances, clock);
    const auto sweeps = solve_by_jacobi(system, start.pressure, tolerances);
    for (std::size_t t = 0; t < tolerances.size(); ++t) {
      add_cost("history", sweeps[t], proposing, scores[t]);
      add_cost("history + multigrid", cycles[t], 0.0, scores[t]);
    }
  }
}

std::string at(double tolerance) {
  return fmt::format(", tolerance {}", tolerance);
}

void run_suite(const Laboratory& lab, const std::string& suite, std::span<const Learner> learners,
               std::span<const double> tolerances, Findings& findings) {
  const auto subjects = lab.test_set(suite == "id" ? "multiwell" : "multiwell-" + suite);
  std::vector scores(subjects.size(), std::vector<Scores>(tolerances.size()));
  lab.run(suite, subjects.size(), [&](std::size_t i) {
    for (const Learner& learner : learners)
      score_learner(learner, subjects[i], tolerances, scores[i]);
    score_history(subjects[i], tolerances, scores[i]);
  });
  for (std::size_t t = 0; t < tolerances.size(); ++t) {
    std::vector<Scores> column(scores.size());
    std::ranges::transform(scores, column.begin(), [&](const auto& row) { return row[t]; });
    const std::string name = suite + at(tolerances[t]);
    findings.add_means(name, column);
    for (const char* method : {"gnn", "residual gate", "selector", "oracle", "history"}) {
      findings.add_reduction(name, column, "previous", method, "iterations");
    }
  }
}

Names cases_at(double tolerance) {
  Names cases = suites;
  for (std::string& name : cases) name += at(tolerance);
  return cases;
}

std::string run(Laboratory& lab, Findings& findings) {
  std::vector<double> tolerances = lab.request().tolerances;
  std::ranges::sort(tolerances, std::greater{});
  std::vector<Learner> learners(lab.request().training_seeds);
  parallel_for(learners.size(), [&](std::size_t i) { learners[i] = train(lab, i, tolerances); });
  for (const std::string& suite : suites) run_suite(lab, suite, learners, tolerances, findings);

  // The paper's tolerance, or the nearest to it, comes first in the report.
  std::ranges::stable_sort(tolerances, {},
                           [](double value) { return std::abs(std::log(value / 0.1)); });
  for (const double tolerance : tolerances) {
    const Names cases = cases_at(tolerance);
    findings.add_range(cases, "selector", "strict_agreement", at(tolerance));
    findings.add_range(cases, "selector", "regret", at(tolerance));
    const report::Choices when{{"Tolerance", fmt::format("{}", tolerance)}};
    findings.plot("Iterations saved against the previous pressure", {"Share"}, cases,
                  {"residual gate", "selector", "oracle"}, "iterations_reduction", when);
    findings.plot("Wall time with every overhead", {"Seconds a step", true}, cases,
                  {"previous", "selector", "oracle", "history", "history + multigrid"},
                  "wall_time_seconds", when);
  }
  const Names cases = cases_at(tolerances.front());
  const auto microseconds = [&](std::string_view method) {
    return 1e6 * findings.find(cases.front(), method, "wall_time_seconds").value;
  };
  return fmt::format(
      "at a residual of {}, the selector saves {} of the previous pressure's iterations. In "
      "distribution it takes {:.0f} microseconds a step, against {:.0f} for the previous pressure "
      "and {:.0f} for history with multigrid.",
      tolerances.front(), findings.range(cases, "selector", "iterations_reduction"),
      microseconds("selector"), microseconds("previous"), microseconds("history + multigrid"));
}

}  // namespace

Study selector_study() {
  return {"Selector",
          "Sections 3.7, 5.5, A7 and A11. Six wells that open, shut and change rate. Jacobi "
          "conjugate gradients start from the rate-scaled previous pressure, from the network's "
          "correction of it, or from whichever a rule picks. The oracle picks at no cost.",
          paper, run};
}

}  // namespace porograph::study
