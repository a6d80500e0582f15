#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "learning/generate/field.hpp"
#include "learning/study/laboratory.hpp"
#include "learning/study/learned_proposals.hpp"
#include "learning/study/learned_runs.hpp"

namespace porograph::study {
namespace {

constexpr double tolerances[]{1e-2, 1e-6};
/// The large cases over those in distribution, and over those that are run.
constexpr int size_ratio = 25, run_ratio = 5;

struct Networks {
  std::shared_ptr<const TransferNetwork> transfer = TransferNetwork::shipped();
  std::shared_ptr<const MultigridNetwork> multigrid = MultigridNetwork::shipped();
};

Networks read_networks(const StudyRequest& request) {
  Networks networks;
  for (const auto& path : request.models) {
    const nn::TensorFile file = nn::TensorFile::read(path);
    if (file.kind() == MultigridNetwork::kind) {
      networks.multigrid = std::make_shared<const MultigridNetwork>(file);
    } else {
      networks.transfer = std::make_shared<const TransferNetwork>(file);
    }
  }
  return networks;
}

/// Cases that are resampled together.
struct Group {
  std::string name;
  std::vector<std::shared_ptr<const Case>> cases;
};

/// Decks with the same number of cells are taken for realizations of one field.
std::vector<Group> read_decks(const Laboratory& lab) {
  std::vector<Group> groups;
  for (const auto& path : lab.request().decks) {
    const auto model = read_any_case(path, lab.monitor());
    auto group = std::ranges::find(groups, model->grid.cell_count(), [](const Group& other) {
      return other.cases.front()->grid.cell_count();
    });
    if (group == groups.end()) {
      group = groups.insert(
          group, {fmt::format("{} ({} cells)", model->name, model->grid.cell_count()), {}});
    }
    group->cases.push_back(model);
  }
  return groups;
}

/// One case at a time on one thread, so that the timings mean something.
std::vector<Scores> score_in_turn(const Laboratory& lab, std::string_view stage, std::size_t count,
                                  FunctionRef<void(std::size_t, Scores&)> task) {
  std::vector<Scores> scores;
  with_threads(1, [&] { scores = lab.score(stage, count, task); });
  return scores;
}

std::string test_proposals(const Laboratory& lab, const TransferNetwork& network,
                           std::span<const Group> decks, Findings& findings) {
  const StudyRequest& request = lab.request();
  Names cases;
  std::vector<Scores> all;
  const auto test = [&](const std::string& name, std::size_t count,
                        FunctionRef<Sample(std::size_t)> draw) {
    const auto scores = score_in_turn(lab, name, count, [&](std::size_t i, Scores& one) {
      const Sample sample = draw(i);
      score_proposals(network, sample, one);
      one.add("network", "outside_range",
              network.range.objection(sample.system, "").empty() ? 0.0 : 1.0);
    });
    findings.add_means(name, scores);
    findings.add_reduction(name, scores, "1 classical", "network", "flux_error");
    cases.push_back(name);
    all.insert(all.end(), scores.begin(), scores.end());
  };
  for (const int cells :
       {std::max(request.large_cells / size_ratio, fewest_generated_cells), request.large_cells}) {
    const std::size_t count = request.reservoirs * (cells < request.large_cells ? 4 : 1);
    const std::string fields = fmt::format("fields of {} cells", cells),
                      meshes = fmt::format("Voronoi meshes of {} cells", cells);
    test(fields, count, [&](std::size_t i) { return field_sample(lab.seed(fields, i), cells); });
    test(meshes, count,
         [&](std::size_t i) { return voronoi_sample("id", lab.seed(meshes, i), cells); });
  }
  for (const Group& group : decks) {
    test(group.name, group.cases.size(),
         [&](std::size_t i) { return first_sample(group.cases[i]); });
  }

  const Names methods{"network", "ensemble", "paper", "1 classical", "2 classical", "4 classical"};
  findings.plot("Flux error before any projection", {.label = "Relative error", .log = true}, cases,
                methods, "flux_error");
  findings.plot("Time for that answer, with its set-up", {.label = "Seconds", .log = true}, cases,
                methods, "seconds");
  add_risk_coverage(all, request.replicates, findings);
  return fmt::format(
      "the network's raw flux errs by {}, against {} after one classical cycle and {} after four.",
      findings.range(cases, "network", "flux_error"),
      findings.range(cases, "1 classical", "flux_error"),
      findings.range(cases, "4 classical", "flux_error"));
}

std::string test_runs(const Laboratory& lab, const std::shared_ptr<const MultigridNetwork>& network,
                      std::span<const Group> groups, double tolerance, Findings& findings) {
  Names cases;
  for (const Group& group : groups) {
    const std::string& name =
        cases.emplace_back(fmt::format("{}, tolerance {:g}", group.name, tolerance));
    const auto scores =
        score_in_turn(lab, name, group.cases.size(), [&](std::size_t i, Scores& one) {
          score_runs(group.cases[i], tolerance, network, lab.monitor(), one);
        });
    findings.add_means(name, scores);
    for (const char* metric : {"iterations", "seconds"}) {
      for (const char* method : {"formula", "learned", "auto"}) {
        findings.add_reduction(name, scores, "classical", method, metric);
      }
      findings.add_reduction(name, scores, "formula", "learned", metric, "_reduction_from_formula");
    }
  }
  for (const std::string metric : {"iterations", "seconds"}) {
    findings.plot(fmt::format("Pressure {} saved at a tolerance of {:g}", metric, tolerance),
                  {"Share of the classical multigrid's"}, cases, {"formula", "learned", "auto"},
                  metric + "_reduction");
  }
  return fmt::format(
      " At a tolerance of {:g}, the learned multigrid saves {} of the iterations and {} of the "
      "pressure time, and `auto` {} of the time.",
      tolerance, findings.range(cases, "learned", "iterations_reduction"),
      findings.range(cases, "learned", "seconds_reduction"),
      findings.range(cases, "auto", "seconds_reduction"));
}

std::string run(Laboratory& lab, Findings& findings) {
  const StudyRequest& request = lab.request();
  const Networks networks = read_networks(request);
  std::vector<Group> groups = read_decks(lab);
  std::string conclusion = test_proposals(lab, *networks.transfer, groups, findings);

  const int cells = request.large_cells / run_ratio;
  Group fields{fmt::format("fields of {} cells", cells), {}};
  for (int i = 0; i < request.reservoirs; ++i) {
    fields.cases.push_back(
        std::make_shared<const Case>(generate_field(lab.seed("runs", i), cells)));
  }
  groups.insert(groups.begin(), std::move(fields));
  for (const double tolerance : tolerances)
    conclusion += test_runs(lab, networks.multigrid, groups, tolerance, findings);
  return conclusion;
}

}  // namespace

Study learned_study() {
  return {"Learned methods",
          "The transfer network, the learned multigrid and `auto`, each beside methods with no "
          "network, on cases that no training saw. Proposals answer a case's first step; \"2 "
          "classical\" is two cycles of the classical multigrid. \"Formula\" is the learned "
          "multigrid's cycle with fitted constants in place of its network. Times are wall times "
          "on one thread, with set-up and inference. A saving below zero is a loss.",
          {},
          run};
}

}  // namespace porograph::study
