#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "connectivity/ranking.hpp"
#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "learning/study/methods.hpp"
#include "learning/train/metrics.hpp"

namespace porograph::study {
namespace {

constexpr PaperFigure paper[]{
    {"id", "direct", "equivariance_violation", 0.1561},
    {"mesh", "direct", "equivariance_violation", 0.1522},
    {"heterogeneity", "direct", "equivariance_violation", 0.1477},
    {"control", "direct", "equivariance_violation", 0.1888},
    {"combined", "direct", "equivariance_violation", 0.2239},
    {"greatest", "equivariant", "equivariance_violation", 0.0},
    {"least", "equivariant", "pressure_error", 0.279},
    {"greatest", "equivariant", "pressure_error", 0.438},
    {"id", "gnn + cg", "pressure_error", 0.0467},
    {"mesh", "gnn + cg", "pressure_error", 0.0391},
    {"heterogeneity", "gnn + cg", "pressure_error", 0.0318},
    {"control", "gnn + cg", "pressure_error", 0.0346},
    {"combined", "gnn + cg", "pressure_error", 0.1205},
    {"least", "gnn + cg", "saturation_error", 0.0231},
    {"greatest", "gnn + cg", "saturation_error", 0.0594},
    {"least", "gnn + cg", "production_error", 0.0177},
    {"greatest", "gnn + cg", "production_error", 0.1395},
    {"heterogeneity", "residual", "spearman_with_pressure_error", 0.976},
    {"combined", "residual", "spearman_with_pressure_error", 0.914},
};

constexpr auto pressure_only = PaperNetwork::Heads::pressure;
constexpr double tolerance = 0.1;
/// The paper does not give its fixed budget of iterations. The first is set beside its figures.
constexpr std::array budgets{24, 48};

/// One pressure after a fixed budget of iterations.
struct Indicators {
  double residual, bound, pressure_error, flux_error;
};
using IndicatorsByBudget = std::array<std::vector<Indicators>, budgets.size()>;

void score_raw(const Model& model, const Subject& subject, std::string_view method,
               Scores& scores) {
  NetworkProposer network(model, pressure_only);
  for (const int step : sampled_steps(subject, 4)) {
    Snapshot state = subject.reference.steps[step];
    const Proposal guess = predict(network, state.step(subject.reservoir.grid));
    scores.add(method, "pressure_error", relative_error(guess.pressure, state.pressure));
    // The ends of the paper's training range, and of its unseen controls.
    for (const auto& [factor, metric] : {std::pair{0.8, "equivariance_violation"},
                                         {1.2, "equivariance_violation"},
                                         {0.4, "equivariance_violation_far"},
                                         {1.4, "equivariance_violation_far"}}) {
      combine(factor, subject.reference.steps[step].system.source, 0.0, state.system.source);
      const Proposal scaled = predict(network, state.step(subject.reservoir.grid));
      scores.add(method, metric, equivariance_violation(guess.pressure, scaled.pressure, factor));
    }
  }
}

/// Sets the bound and the residual beside the true errors of one pressure.
Indicators score_bound(const Snapshot& exact, std::span<const double> pressure, Scores& scores) {
  const PressureSystem& system = exact.system;
  const Verdict verdict = certify(system, pressure);
  const double energy = system.energy_norm(exact.flux);
  const double flux_error = darcy_cycle_defect(system, verdict.flux.edges(), exact.flux);
  const double energy_error = darcy_cycle_defect(system, system.darcy_flux(pressure), exact.flux);
  const double pressure_error = relative_error(pressure, exact.pressure);
  const bool holds = flux_error <= verdict.relative_bound && energy_error * energy <= verdict.bound;
  scores.add("bound", "holds", holds ? 1.0 : 0.0);
  scores.add("bound", "over_combined_error",
             verdict.bound / (energy * std::hypot(flux_error, energy_error)));
  scores.add("bound", "over_flux_error", verdict.bound / (energy * flux_error));
  scores.add("bound", "over_pressure_error", verdict.bound / (energy * energy_error));
  scores.add("residual", "holds",
             std::max(flux_error, energy_error) <= verdict.residual ? 1.0 : 0.0);
  return {verdict.residual, verdict.bound / verdict.flux_norm, pressure_error, flux_error};
}

void score_indicators(const Model& model, const Subject& subject, Scores& scores,
                      IndicatorsByBudget& indicators) {
  NetworkProposer network(model, pressure_only);
  for (const int step : sampled_steps(subject, 5)) {
    const Snapshot& exact = subject.reference.steps[step];
    Jacobi jacobi(exact.system);
    Correction correction(exact.system, jacobi,
                          predict(network, exact.step(subject.reservoir.grid)).pressure);
    score_bound(exact, correction.pressure(), scores);
    for (std::size_t i = 0; i < budgets.size(); ++i) {
      indicators[i].push_back(
          score_bound(exact, correction.until_count(budgets[i]).pressure(), scores));
    }
  }
}

struct Corrector {
  std::string_view name;
  double tolerance = study::tolerance;
  bool balanced = false;
};
using Start =
    FunctionRef<std::vector<double>(int, const ReservoirStep&, const std::vector<double>&)>;

/// A rollout on corrected pressures. `start` gets the last of them.
void score_rollout(const Subject& subject, const Corrector& method, Start start, Scores& scores) {
  std::vector<double> pressure;
  const auto darcy = [&](int step, const ReservoirStep& problem) {
    const Stopwatch clock;
    Jacobi jacobi(problem.system);
    Correction correction(problem.system, jacobi, start(step, problem, pressure));
    pressure = correction.until_residual(method.tolerance).pressure();
    scores.add(method.name, "wall_time_seconds", clock.seconds());
    scores.add(method.name, "iterations", correction.iterations());
    scores.add(method.name, "residual", problem.system.relative_residual(pressure));
    scores.add(method.name, "pressure_error",
               relative_error(pressure, subject.reference.steps[step].pressure));
    return problem.system.darcy_flux(pressure);
  };
  const auto balanced = [&](int step, const ReservoirStep& problem) {
    return Balancer(problem.system).balance(problem.system, darcy(step, problem));
  };
  const Trajectory run = method.balanced ? rollout(subject.reservoir, balanced)
                                         : unbalanced_rollout(subject.reservoir, darcy);
  scores.add(method.name, "saturation_error",
             saturation_error(run.final_saturation, subject.reference.final_saturation));
  scores.add(method.name, "production_error", production_error(run, subject.reference));
}

void score_rollouts(std::span<const Model> models, const Subject& subject, Scores& scores) {
  using Pressure = std::vector<double>;
  for (const Model& model : models) {
    NetworkProposer network(model, pressure_only);
    const auto guess = [&](int /*step*/, const ReservoirStep& problem, const Pressure& /*last*/) {
      return to_vector(predict(network, problem).pressure);
    };
    score_rollout(subject, {"gnn + cg"}, guess, scores);
    score_rollout(subject, {"gnn + cg + tree", tolerance, true}, guess, scores);
    score_rollout(subject, {"gnn + cg (squared eq. 6)", std::sqrt(tolerance)}, guess, scores);
  }
  const auto zero = [](int /*step*/, const ReservoirStep& /*problem*/, const Pressure& /*last*/) {
    return Pressure{};
  };
  const auto previous = [&](int step, const ReservoirStep& /*problem*/, const Pressure& last) {
    return rate_scaled(last, subject.reservoir, std::max(step - 1, 0), step);
  };
  score_rollout(subject, {"zero + cg"}, zero, scores);
  score_rollout(subject, {"previous + cg"}, previous, scores);
}

Estimate correlation(std::span<const IndicatorsByBudget> reservoirs, std::size_t budget,
                     double Indicators::*indicator, double Indicators::*error, int replicates) {
  const auto statistic = [&](std::span<const std::size_t> drawn) {
    std::vector<double> first, second;
    for (const std::size_t i : drawn) {
      for (const Indicators& one : reservoirs[i][budget]) {
        first.push_back(one.*indicator);
        second.push_back(one.*error);
      }
    }
    return connectivity::rank_correlation(first, second);
  };
  return bootstrap(reservoirs.size(), statistic, replicates);
}

void run_suite(Laboratory& lab, const std::string& suite, Findings& findings) {
  const auto& equivariant = lab.models({.heads = pressure_only});
  const auto& direct = lab.models({{.rate_equivariant = false}, pressure_only});
  const std::vector<Subject> subjects = lab.test_set(suite);
  std::vector<IndicatorsByBudget> indicators(subjects.size());
  findings.add_means(suite, lab.score(suite, subjects.size(), [&](std::size_t i, Scores& scores) {
    const Trajectory& reference = subjects[i].reference;
    scores.add("reference", "water_balance", reference.water_balance);
    scores.add("reference", "clipped_mass", reference.clipped);
    scores.add("reference", "saturation_change",
               saturation_error(reference.steps.front().saturation, reference.final_saturation));
    for (std::size_t seed = 0; seed < direct.size(); ++seed) {
      score_raw(direct[seed], subjects[i], "direct", scores);
      score_raw(equivariant[seed], subjects[i], "equivariant", scores);
      score_indicators(equivariant[seed], subjects[i], scores, indicators[i]);
    }
    score_rollouts(equivariant, subjects[i], scores);
  }));
  const int replicates = lab.request().replicates;
  for (const auto& [name, indicator] :
       {std::pair{"residual", &Indicators::residual}, {"bound", &Indicators::bound}}) {
    findings.add(suite, name, "spearman_with_pressure_error",
                 correlation(indicators, 0, indicator, &Indicators::pressure_error, replicates));
    findings.add(suite, name, "spearman_with_flux_error",
                 correlation(indicators, 0, indicator, &Indicators::flux_error, replicates));
    findings.add(suite, name, fmt::format("spearman_with_pressure_error_after_{}", budgets[1]),
                 correlation(indicators, 1, indicator, &Indicators::pressure_error, replicates));
  }
}

std::string run(Laboratory& lab, Findings& findings) {
  const Names& suites = paper_suites;
  for (const std::string& suite : suites) run_suite(lab, suite, findings);
  findings.add_range(suites, "equivariant", "equivariance_violation");
  findings.add_range(suites, "equivariant", "pressure_error");
  findings.add_range(suites, "gnn + cg", "saturation_error");
  findings.add_range(suites, "gnn + cg", "production_error");

  const Names corrected{"gnn + cg", "zero + cg", "previous + cg"};
  findings.plot("Violation of rate scaling", {"Relative error"}, suites, {"direct", "equivariant"},
                "equivariance_violation");
  findings.plot("Pressure error, raw and corrected", {"Relative error"}, suites,
                {"direct", "equivariant", "gnn + cg", "zero + cg", "previous + cg"},
                "pressure_error");
  findings.plot("Wall time to a residual of 0.1", {"Seconds a step", true}, suites, corrected,
                "wall_time_seconds");
  findings.plot("Which indicator ranks the flux error", {"Spearman correlation"}, suites,
                {"residual", "bound"}, "spearman_with_flux_error");
  return fmt::format(
      "direct pressure breaks rate scaling by {}, and the equivariant network by {:.0e}. "
      "Correction "
      "to a residual of 0.1 takes the pressure error from {} down to {}. The bound held in {} of "
      "the checks.",
      findings.range(suites, "direct", "equivariance_violation"),
      findings.find("greatest", "equivariant", "equivariance_violation").value,
      findings.range(suites, "equivariant", "pressure_error"),
      findings.range(suites, "gnn + cg", "pressure_error"),
      findings.range(suites, "bound", "holds"));
}

}  // namespace

Study certification_study() {
  return {"Certification",
          "Sections 3.1, 3.4 and 5.4. A network that predicts pressure directly, against one that "
          "predicts it for a unit rate; Jacobi conjugate gradients (cg) from its guess, from zero "
          "and from the previous pressure; and the proven bound beside the paper's residual.",
          paper, run};
}

}  // namespace porograph::study
