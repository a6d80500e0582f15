#include "learning/study/learned_proposals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "learning/networks/network.hpp"
#include "learning/train/metrics.hpp"
#include "numerics/solver/conjugate_gradients.hpp"
#include "numerics/solver/multigrid.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph::study {
namespace {

constexpr int most_cycles = 4;
constexpr double reference_tolerance = 1e-6;

/// Judges answers to one step, on its faces.
class Judge {
 public:
  Judge(const Sample& sample, Scores& scores)
      : sample_(sample),
        scores_(scores),
        order_(*sample.grid, *sample.system.graph),
        exact_(to_vector(PressureSolver()
                             .solve(sample.system, reference_tolerance, sample.start)
                             .flux.edges())) {}

  PressureSystem equation() const {
    return order_.correction_system(sample_.system, sample_.start);
  }

  std::vector<double> pressure(std::span<const double> correction) const {
    std::vector<double> sum = sample_.start;
    order_.add(correction, sum);
    return sum;
  }
  std::vector<double> flux(std::span<const double> correction) const {
    return sample_.system.darcy_flux(pressure(correction));
  }
  double distance(std::span<const double> flux, std::span<const double> reference) const {
    const std::size_t faces = sample_.grid->faces.size();
    return relative_error(flux.first(faces), reference.first(faces));
  }
  void score(std::string_view method, std::span<const double> flux, double seconds) const {
    scores_.add(method, "flux_error", distance(flux, exact_));
    scores_.add(method, "seconds", seconds);
  }

 private:
  const Sample& sample_;
  Scores& scores_;
  StandardOrder order_;
  std::vector<double> exact_;
};

void score_cycles(const Judge& judge, const PressureSystem& equation) {
  const Stopwatch clock;
  Multigrid multigrid;
  multigrid.rebuild(equation, floating_roots(equation));
  ConjugateGradients iteration(equation.node_count());
  std::vector<std::vector<double>> answers;
  std::vector<double> seconds, correction(equation.node_count()),
      residual = to_vector(equation.source);
  for (int cycle = 0; cycle < most_cycles; ++cycle) {
    iteration.step(equation, multigrid, correction, residual);
    answers.push_back(correction);
    seconds.push_back(clock.seconds());
  }
  for (int cycle = 0; cycle < most_cycles; ++cycle) {
    judge.score(fmt::format("{} classical", cycle + 1), judge.flux(answers[cycle]), seconds[cycle]);
  }
}

void score_paper(const Judge& judge, const Sample& sample) {
  const Stopwatch clock;
  Proposal proposal;
  proposal.pressure.resize(sample.start.size());
  NetworkProposer().propose(sample.step(), proposal);
  judge.score("paper", proposal.flux, clock.seconds());
}

/// The mean error of the `coverage` of the drawn steps that have the least `sign`.
double risk(std::span<const Scores> scores, std::span<const std::size_t> drawn,
            std::string_view sign, std::span<const double> coverages) {
  std::vector<std::pair<double, double>> ranked;
  ranked.reserve(drawn.size());
  for (const std::size_t i : drawn) {
    ranked.emplace_back(scores[i].mean("network", sign), scores[i].mean("network", "flux_error"));
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, double>::first);
  double sum = 0.0;
  for (const double coverage : coverages) {
    const double kept = std::ceil(coverage * static_cast<double>(ranked.size()) - 1e-9);
    for (std::size_t i = 0; i < static_cast<std::size_t>(kept); ++i) sum += ranked[i].second / kept;
  }
  return sum / static_cast<double>(coverages.size());
}

}  // namespace

void score_proposals(const TransferNetwork& network, const Sample& sample, Scores& scores) {
  const Judge judge(sample, scores);
  const PressureSystem equation = judge.equation();
  const Stopwatch clock;
  const TransferInput input(equation, floating_roots(equation));
  nn::Tape tape;
  std::vector<std::vector<double>> members{network.predict(input, tape)};
  const double first_seconds = clock.seconds();
  while (std::ssize(members) < network.members()) {
    members.push_back(network.predict(input, tape, static_cast<int>(members.size())));
  }
  const double all_seconds = clock.seconds();

  std::vector<double> mean(equation.node_count());
  for (const auto& member : members) combine(1.0 / network.members(), member, 1.0, mean);
  const std::vector<double> mean_flux = judge.flux(mean);
  double variance = 0.0;
  for (const auto& member : members)
    variance += std::pow(judge.distance(judge.flux(member), mean_flux), 2);
  judge.score("network", judge.flux(members.front()), first_seconds);
  judge.score("ensemble", mean_flux, all_seconds);
  score_cycles(judge, equation);
  score_paper(judge, sample);

  const Verdict verdict = certify(sample.system, judge.pressure(members.front()));
  scores.add("network", "spread", std::sqrt(variance / network.members()));
  scores.add("network", "residual", equation.relative_residual(members.front()));
  scores.add("network", "bound", verdict.bound / std::max(verdict.flux_norm, 1e-300));
}

void add_risk_coverage(std::span<const Scores> scores, int replicates, Findings& findings) {
  const std::vector<double> coverages{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0};
  const Names signs{"spread", "residual", "bound", "true error"};
  Names cases;
  for (const double coverage : coverages)
    cases.push_back(fmt::format("{:.0f}% kept", 100.0 * coverage));
  for (const std::string& sign : signs) {
    const std::string metric = sign == signs.back() ? "flux_error" : sign;
    const auto estimate = [&](std::span<const double> over) {
      return bootstrap(
          scores.size(),
          [&](std::span<const std::size_t> drawn) { return risk(scores, drawn, metric, over); },
          replicates);
    };
    for (std::size_t i = 0; i < coverages.size(); ++i) {
      findings.add(cases[i], sign, "risk", estimate({&coverages[i], 1}));
    }
    findings.add("all coverages", sign, "risk", estimate(coverages));
  }
  findings.plot("Risk and coverage: the error of the steps that each sign trusts most",
                {"Mean flux error"}, cases, signs, "risk");
}

}  // namespace porograph::study
