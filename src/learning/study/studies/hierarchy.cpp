#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "learning/study/methods.hpp"
#include "learning/train/metrics.hpp"

namespace porograph::study {
namespace {

constexpr PaperFigure paper[]{
    {"4 largest sizes", "multi transmissibility", "pressure_error_lower_than_kmeans", 0},
    {"4 largest sizes", "multi transmissibility", "flux_error_lower_than_kmeans", 4},
};

constexpr std::array metrics{"pressure_error", "raw_flux_error", "flux_error"};

struct Family {
  std::string name;
  std::span<const Model> models;
};

/// In the order of `grouping_names`.
std::vector<Family> families(Laboratory& lab, bool multi) {
  std::vector<Family> result;
  result.reserve(grouping_names.size());
  for (const std::string_view name : grouping_names) {
    result.push_back({fmt::format("{} {}", multi ? "multi" : "single", name),
                      lab.models({.design = {find_grouping(name)}, .multi_resolution = multi})});
  }
  return result;
}

Names names_of(std::span<const Family> families) {
  Names names;
  for (const Family& family : families) names.push_back(family.name);
  return names;
}

void score_rollout(const Model& model, const Subject& subject, std::string_view method,
                   Scores& scores) {
  NetworkProposer network(model);
  PressureSolver solver;
  const Trajectory run =
      rollout(subject.reservoir, [&](int /*step*/, const ReservoirStep& problem) {
        return project(solver, problem.system, predict(network, problem).flux).flux;
      });
  scores.add(method, "saturation_error",
             saturation_error(run.final_saturation, subject.reference.final_saturation));
}

void compare(Laboratory& lab, const std::string& name, std::span<const Subject> subjects,
             std::span<const Family> families, bool rollouts, Findings& findings) {
  const auto scores = lab.score(name, subjects.size(), [&](std::size_t i, Scores& one) {
    const std::vector<int> steps = rollouts ? sampled_steps(subjects[i], 4) : std::vector{0, 1};
    for (const Family& family : families) {
      for (const Model& model : family.models) {
        score_states(model, subjects[i], steps, family.name, one);
        if (rollouts) score_rollout(model, subjects[i], family.name, one);
      }
    }
  });
  findings.add_means(name, scores);
  Names compared(metrics.begin(), metrics.end());
  if (rollouts) compared.emplace_back("saturation_error");
  for (const std::string& metric : compared) {
    for (const std::size_t other : {1, 2}) {
      findings.add_reduction(name, scores, families[other].name, families[0].name, metric,
                             fmt::format("_reduction_from_{}", grouping_names[other]));
    }
  }
}

std::string run(Laboratory& lab, Findings& findings) {
  const std::vector<Family> single = families(lab, false), multi = families(lab, true);
  for (const std::string& suite : paper_suites) {
    compare(lab, suite, lab.test_set(suite), single, true, findings);
  }
  const Names sizes = size_names(lab.request());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    compare(lab, sizes[i], lab.sized_test_set(lab.request().sizes[i]), multi, false, findings);
  }
  const auto largest = std::span(sizes).last(std::min<std::size_t>(4, sizes.size()));
  for (const std::string metric : {"pressure_error", "flux_error"}) {
    const auto wins = std::ranges::count_if(largest, [&](const std::string& size) {
      return findings.find(size, multi[0].name, metric + "_reduction_from_kmeans").value > 0.0;
    });
    findings.add(fmt::format("{} largest sizes", largest.size()), multi[0].name,
                 metric + "_lower_than_kmeans", static_cast<double>(wins),
                 lab.request().reservoirs);
  }

  for (const auto& [title, metric] :
       {std::pair{"Pressure", "pressure_error"}, {"Projected flux", "flux_error"}}) {
    findings.plot(fmt::format("{}, trained at one resolution", title), {"Relative error"},
                  paper_suites, names_of(single), metric);
    findings.plot(fmt::format("{}, trained at eight", title), {"Relative error"}, sizes,
                  names_of(multi), metric);
  }
  findings.plot("Final saturation, trained at one resolution", {"RMS over the mobile range"},
                paper_suites, names_of(single), "saturation_error");
  const auto errors = [&](std::size_t family) {
    return findings.range(sizes, multi[family].name, "flux_error");
  };
  return fmt::format(
      "over the sizes, the projected flux error is {} with groups by transmissibility, {} with "
      "k-means and {} with random groups.",
      errors(0), errors(1), errors(2));
}

}  // namespace

Study hierarchy_study() {
  return {"Hierarchy",
          "Sections 3.5, A4 and A5. Three ways to group cells for the coarse graph, with equal "
          "parameters, groups, reservoirs and starting weights. Flux is projected exactly.",
          paper, run};
}

}  // namespace porograph::study
