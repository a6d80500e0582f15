#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "learning/study/methods.hpp"

namespace porograph::study {
namespace {

constexpr PaperFigure paper[]{
    {"budget", "single", "node_presentations", 481632},
    {"budget", "multi", "node_presentations", 481600},
    {"budget", "single", "budget_mismatch", 6.6e-5},
    {"314 nodes", "multi", "flux_error_reduction", 0.420},
    {"588 nodes", "multi", "flux_error_reduction", 0.495},
    {"1128 nodes", "multi", "flux_error_reduction", 0.613},
    {"2180 nodes", "multi", "flux_error_reduction", 0.656},
    {"4252 nodes", "multi", "flux_error_reduction", 0.732},
    {"314 nodes", "multi", "pressure_error_reduction", 0.357},
    {"588 nodes", "multi", "pressure_error_reduction", 0.253},
    {"1128 nodes", "multi", "pressure_error_reduction", 0.587},
    {"2180 nodes", "multi", "pressure_error_reduction", 0.237},
    {"4252 nodes", "multi", "pressure_error_reduction", 0.626},
};

constexpr std::array regimes{"single", "multi"};
constexpr std::array metrics{"pressure_error", "raw_flux_error", "flux_error"};

struct Trained {
  Model model;
  double presentations = 0.0;  ///< Nodes in all the states of all updates.
};

/// An update takes one state from each multi-resolution mesh, or as many nodes' worth of
/// single-resolution states, from each reservoir in turn.
Trained train(const Laboratory& lab, std::size_t number, bool multi) {
  const StudyRequest& request = lab.request();
  const std::string role = fmt::format("scale {}", number);
  const std::size_t reservoirs = request.training_reservoirs;
  const auto training =
      lab.examples(role, request.training_reservoirs, multi ? training_sizes : single_size, {});
  const auto validation = lab.examples(role + " validation", 2, validation_sizes, {});
  double states = 0.0;
  for (std::size_t i = 0; i < reservoirs; ++i) {
    states += training_sizes[i % training_sizes.size()] / static_cast<double>(single_size.front());
  }
  if (multi) states = static_cast<double>(reservoirs);

  const TrainingPlan plan = lab.plan(role, request.scale_updates, 1);
  const auto network = std::make_shared<PaperNetwork>(NetworkDesign{}, plan.seed);
  Trained result{network};
  TrainingTask task = paper_task(*network, training, validation);
  task.choose = [&](int update, Random& random) {
    std::vector<std::size_t> chosen;
    for (auto i = std::lround(update * states); i < std::lround((update + 1) * states); ++i) {
      chosen.push_back(i % reservoirs * request.steps + random.below(request.steps));
      result.presentations += training[chosen.back()].input.nodes.rows();
    }
    return chosen;
  };
  lab.train(network->parameters(), std::move(task), plan);
  return result;
}

/// `trained` holds each seed's single-resolution model, and then its multi-resolution one.
void compare(Laboratory& lab, const std::string& size, std::span<const Subject> subjects,
             std::span<const Trained> trained, Findings& findings) {
  std::vector<std::vector<Scores>> by_seed(trained.size() / 2,
                                           std::vector<Scores>(subjects.size()));
  const auto scores = lab.score(size, subjects.size(), [&](std::size_t i, Scores& all) {
    for (std::size_t model = 0; model < trained.size(); ++model) {
      const char* regime = regimes[model % 2];
      Scores& own = by_seed[model / 2][i];
      score_states(trained[model].model, subjects[i], std::array{0, 1}, regime, own);
      for (const char* metric : metrics) all.add(regime, metric, own.mean(regime, metric));
    }
  });
  findings.add_means(size, scores);
  for (const char* metric : metrics)
    findings.add_reduction(size, scores, "single", "multi", metric);
  for (std::size_t seed = 0; seed < by_seed.size(); ++seed) {
    for (const char* metric : {"pressure_error", "flux_error"}) {
      findings.add_reduction(fmt::format("{}, seed {}", size, seed + 1), by_seed[seed], "single",
                             "multi", metric);
    }
  }
}

std::string run(Laboratory& lab, Findings& findings) {
  const StudyRequest& request = lab.request();
  std::vector<Trained> trained(2 * request.scale_seeds);
  parallel_for(trained.size(), [&](std::size_t i) { trained[i] = train(lab, i / 2, i % 2 == 1); });
  for (const std::size_t i : {0, 1}) {
    findings.add("budget", regimes[i], "node_presentations", trained[i].presentations,
                 request.training_reservoirs);
  }
  findings.add("budget", "single", "budget_mismatch",
               std::abs(trained[0].presentations / trained[1].presentations - 1.0),
               request.training_reservoirs);

  const Names sizes = size_names(request);
  Names single_seeds;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    compare(lab, sizes[i], lab.sized_test_set(request.sizes[i]), trained, findings);
    for (int seed = 1; seed <= request.scale_seeds; ++seed) {
      single_seeds.push_back(fmt::format("{}, seed {}", sizes[i], seed));
    }
  }
  findings.plot("Projected flux error", {"Relative error"}, sizes, {"single", "multi"},
                "flux_error");
  findings.plot("Projected flux error cut by multi-resolution training", {"Share"}, sizes,
                {"multi"}, "flux_error_reduction");
  findings.plot("Pressure error", {"Relative error"}, sizes, {"single", "multi"}, "pressure_error");
  findings.plot("Pressure error cut by multi-resolution training", {"Share"}, sizes, {"multi"},
                "pressure_error_reduction");
  return fmt::format(
      "at a matched budget, multi-resolution training cuts the projected flux error by {} (single "
      "training seeds: {}) and the pressure error by {}.",
      findings.range(sizes, "multi", "flux_error_reduction"),
      findings.range(single_seeds, "multi", "flux_error_reduction"),
      findings.range(sizes, "multi", "pressure_error_reduction"));
}

}  // namespace

Study scale_study() {
  return {"Scale",
          "Section 5.2. Training on 173-node meshes (single) against training on meshes of 148 to "
          "858 nodes (multi), with equal reservoirs, updates and nodes seen. Errors are averaged "
          "over training seeds before reservoirs are resampled.",
          paper, run};
}

}  // namespace porograph::study
