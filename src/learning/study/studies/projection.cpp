#include "numerics/solver/projection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "learning/study/methods.hpp"
#include "learning/train/metrics.hpp"
#include "report/cell_map.hpp"

namespace porograph::study {
namespace {

constexpr PaperFigure paper[]{
    {"network", "raw", "parameters", 66242},
    {"id", "raw", "continuity_defect", 1.37},
    {"least", "raw", "continuity_defect", 1.23},
    {"greatest", "raw", "continuity_defect", 3.97},
    {"id", "cg 8", "continuity_defect", 0.320},
    {"id", "cg 16", "continuity_defect", 0.259},
    {"mesh", "cg 16", "continuity_defect", 0.295},
    {"id", "exact", "continuity_defect", 1.64e-14},
    {"least", "exact", "continuity_defect", 6.15e-15},
    {"greatest", "exact", "continuity_defect", 7.57e-14},
    {"id", "exact", "flux_error_reduction", 0.559},
    {"mesh", "exact", "flux_error_reduction", 0.571},
    {"heterogeneity", "exact", "flux_error_reduction", 0.471},
    {"control", "exact", "flux_error_reduction", 0.525},
    {"combined", "exact", "flux_error_reduction", 0.505},
    {"least", "exact", "saturation_error_reduction", 0.736},
    {"greatest", "exact", "saturation_error_reduction", 0.861},
    {"id", "raw", "saturation_error", 0.267},
    {"id", "cg 8", "saturation_error", 0.163},
    {"id", "cg 16", "saturation_error", 0.147},
    {"id", "exact", "saturation_error", 0.0399},
    {"mesh", "cg 16", "saturation_error", 0.0858},
    {"greatest", "exact", "clipped_mass", 0.0},
    {"id", "exact", "darcy_cycle_defect", 0.271},
    {"mesh", "exact", "darcy_cycle_defect", 0.369},
    {"heterogeneity", "exact", "darcy_cycle_defect", 0.359},
    {"control", "exact", "darcy_cycle_defect", 0.281},
    {"combined", "exact", "darcy_cycle_defect", 0.588},
    {"least", "exact", "cycle_share", 0.26},
    {"greatest", "exact", "cycle_share", 0.47},
    {"least", "exact", "sign_agreement", 0.78},
    {"greatest", "exact", "sign_agreement", 0.84},
};

enum class Repair { none, eight, sixteen, exact, tree };
struct Method {
  std::string_view name;
  Repair repair;
};
constexpr Method learned[]{{"raw", Repair::none},
                           {"cg 8", Repair::eight},
                           {"cg 16", Repair::sixteen},
                           {"exact", Repair::exact},
                           {"tree", Repair::tree}};

/// Repairs the fluxes of one reservoir, keeping its tree and hierarchy from step to step.
class Projector {
 public:
  explicit Projector(Repair repair) : repair_(repair) {}

  bool balances() const { return repair_ == Repair::exact || repair_ == Repair::tree; }

  BalancedFlux balance(const PressureSystem& system, std::span<const double> raw) {
    if (repair_ == Repair::exact) return project(solver_, system, raw).flux;
    if (tree_) {
      tree_->update(system);
    } else {
      tree_.emplace(system);
    }
    return tree_->balance(system, raw);
  }

  std::vector<double> apply(const PressureSystem& system, std::vector<double> raw) {
    if (repair_ == Repair::none) return raw;
    if (balances()) return to_vector(balance(system, raw).edges());
    const PressureSystem potential = projection_system(system, raw);
    Jacobi jacobi(potential);
    return potential.darcy_flux(Correction(potential, jacobi, {})
                                    .until_count(repair_ == Repair::eight ? 8 : 16)
                                    .pressure());
  }

 private:
  Repair repair_;
  PressureSolver solver_;
  std::optional<Balancer> tree_;
};

using Source = FunctionRef<std::vector<double>(int, const ReservoirStep&)>;

/// One-step errors on the reference's states. The time includes that of the source.
void score_steps(const Subject& subject, Method method, Source source, Scores& scores) {
  Projector projector(method.repair);
  for (const int step : sampled_steps(subject, 10)) {
    const Snapshot& exact = subject.reference.steps[step];
    const Stopwatch clock;
    const std::vector<double> flux =
        projector.apply(exact.system, source(step, exact.step(subject.reservoir.grid)));
    scores.add(method.name, "wall_time_seconds", clock.seconds());
    scores.add(method.name, "flux_error", relative_error(flux, exact.flux));
    scores.add(method.name, "continuity_defect", exact.system.continuity_defect(flux));
    if (!projector.balances()) continue;
    scores.add(method.name, "darcy_cycle_defect",
               darcy_cycle_defect(exact.system, flux, exact.flux));
    scores.add(method.name, "cycle_share", darcy_cycle_defect(exact.system, exact.flux, flux));
  }
}

Trajectory roll(const Subject& subject, Repair repair, Source source) {
  Projector projector(repair);
  if (projector.balances()) {
    return rollout(subject.reservoir, [&](int step, const ReservoirStep& problem) {
      return projector.balance(problem.system, source(step, problem));
    });
  }
  return unbalanced_rollout(subject.reservoir, [&](int step, const ReservoirStep& problem) {
    return projector.apply(problem.system, source(step, problem));
  });
}

void score_rollout(const Subject& subject, Method method, Source source, Scores& scores) {
  const Trajectory run = roll(subject, method.repair, source);
  scores.add(method.name, "saturation_error",
             saturation_error(run.final_saturation, subject.reference.final_saturation));
  scores.add(method.name, "clipped_mass", run.clipped);
}

/// Against the Darcy flux of the pressure head plus the projection's potential, as in the paper.
void score_signs(NetworkProposer& network, const Subject& subject, Scores& scores) {
  PressureSolver solver;
  for (const int step : sampled_steps(subject, 10)) {
    const Snapshot& exact = subject.reference.steps[step];
    Proposal guess = predict(network, exact.step(subject.reservoir.grid));
    const PressureSolution& projected = project(solver, exact.system, guess.flux);
    combine(1.0, projected.pressure, 1.0, guess.pressure);
    scores.add("exact", "sign_agreement",
               sign_agreement(projected.flux.edges(), exact.system.darcy_flux(guess.pressure)));
  }
}

void score_controls(const Subject& subject, Scores& scores) {
  const auto zero = [](int /*step*/, const ReservoirStep& problem) {
    return std::vector<double>(problem.system.edge_count());
  };
  score_steps(subject, {"zero flux, exact", Repair::exact}, zero, scores);
  score_rollout(subject, {"zero flux, exact", Repair::exact}, zero, scores);

  // A rollout that always reuses the previous flux never gets past the first.
  const auto& steps = subject.reference.steps;
  const auto previous = [&](int step, const ReservoirStep& /*problem*/) {
    return rate_scaled(steps[step - 1].flux, subject.reservoir, step - 1, step);
  };
  const auto first = [&](int step, const ReservoirStep& /*problem*/) {
    return rate_scaled(steps.front().flux, subject.reservoir, 0, step);
  };
  score_steps(subject, {"previous flux", Repair::tree}, previous, scores);
  score_rollout(subject, {"previous flux", Repair::tree}, first, scores);
  scores.add("frozen saturation", "saturation_error",
             saturation_error(steps.front().saturation, subject.reference.final_saturation));
}

void score(std::span<const Model> models, const Subject& subject, Scores& scores) {
  for (const Model& model : models) {
    NetworkProposer network(model);
    const auto guess = [&](int /*step*/, const ReservoirStep& problem) {
      return predict(network, problem).flux;
    };
    for (const Method method : learned) {
      score_rollout(subject, method, guess, scores);
      score_steps(subject, method, guess, scores);
    }
    score_signs(network, subject, scores);
  }
  score_controls(subject, scores);
}

void draw_example(const Model& model, const Subject& subject, report::Page& page) {
  NetworkProposer network(model);
  report::CellMap map(subject.reservoir.grid, 3);
  map.title = "Final water saturation in the first reservoir of the combined suite";
  map.add({"Reference"}, "last step", subject.reference.final_saturation);
  for (const Method method :
       {Method{"Raw flux", Repair::none}, {"Projected flux", Repair::exact}}) {
    const Trajectory run = roll(
        subject, method.repair,
        [&](int /*step*/, const ReservoirStep& problem) { return predict(network, problem).flux; });
    map.add({std::string(method.name)}, "last step", run.final_saturation);
  }
  for (const WellPatch& well : subject.reservoir.wells) {
    map.add_well(well.name, well.injector, std::span(well.cells).first(1));
  }
  page.add(map);
}

std::string run(Laboratory& lab, Findings& findings) {
  const Names& suites = paper_suites;
  const std::vector<Model>& models = lab.models({});
  findings.add("network", "raw", "parameters",
               static_cast<double>(models.front()->parameters().count()), 0);
  std::vector<Subject> subjects;
  for (const std::string& suite : suites) {
    subjects = lab.test_set(suite);
    const auto scores = lab.score(suite, subjects.size(), [&](std::size_t i, Scores& one) {
      score(models, subjects[i], one);
    });
    findings.add_means(suite, scores);
    for (const Method method : std::span(learned).subspan(1)) {
      findings.add_reduction(suite, scores, "raw", method.name, "flux_error");
      findings.add_reduction(suite, scores, "raw", method.name, "saturation_error");
    }
  }
  findings.add_range(suites, "raw", "continuity_defect");
  for (const char* metric : {"continuity_defect", "saturation_error_reduction", "clipped_mass",
                             "cycle_share", "sign_agreement"}) {
    findings.add_range(suites, "exact", metric);
  }

  const Names all{"raw", "cg 8", "cg 16", "exact", "tree", "zero flux, exact", "previous flux"};
  findings.plot("Flux error", {"Relative error"}, suites, all, "flux_error");
  findings.plot("Flux error cut by projection", {"Share"}, suites, {"exact"},
                "flux_error_reduction");
  findings.plot("Final saturation error", {"RMS over the mobile range"}, suites,
                {"raw", "exact", "tree", "previous flux", "frozen saturation"}, "saturation_error");
  findings.plot("Continuity defect", {"Relative to the source", true}, suites,
                {"raw", "cg 16", "exact", "tree"}, "continuity_defect");
  findings.plot("Darcy-cycle defect", {"Relative, in energy"}, suites, {"exact"},
                "darcy_cycle_defect");
  findings.plot("Wall time, with the network's", {"Seconds a step", true}, suites, all,
                "wall_time_seconds");
  draw_example(models.front(), subjects.front(), findings.page());
  return fmt::format(
      "exact projection cuts the flux error by {} and the rollout error by {}, and leaves a flux "
      "error of {}. With no network, the previous flux errs by {}, and a projected zero flux by "
      "{:.0e}.",
      findings.range(suites, "exact", "flux_error_reduction"),
      findings.range(suites, "exact", "saturation_error_reduction"),
      findings.range(suites, "exact", "flux_error"),
      findings.range(suites, "previous flux", "flux_error"),
      findings.find("id", "zero flux, exact", "flux_error").value);
}

}  // namespace

Study projection_study() {
  return {"Projection",
          "Sections 3.2, 3.3, 5.1, A4 and A9. The network's flux: raw, after 8 and 16 Jacobi "
          "conjugate-gradient iterations of the projection, projected exactly, and balanced along "
          "a spanning tree. Zero flux, previous flux and frozen saturation use no network.",
          paper, run};
}

}  // namespace porograph::study
