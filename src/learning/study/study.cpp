#include "learning/study/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/csv.hpp"
#include "core/files.hpp"
#include "core/require.hpp"
#include "core/version.hpp"
#include "learning/study/laboratory.hpp"

namespace porograph {

// CMakeLists.txt lists the files in studies/.
namespace study {
#define STUDY(name) Study name##_study();
POROGRAPH_STUDIES
#undef STUDY
}  // namespace study

namespace {

struct Listed {
  std::string_view name;
  study::Study (*describe)();
};
#define STUDY(name) Listed{#name, study::name##_study},
constexpr std::array listed{POROGRAPH_STUDIES};
#undef STUDY

constexpr std::array<std::string_view, 6> paper_studies{
    "certification", "projection", "hierarchy", "scale", "connectivity", "selector"};

study::Study find_study(std::string_view name) {
  const auto* found = std::ranges::find(listed, name, &Listed::name);
  if (found != listed.end()) return found->describe();
  throw InputError(fmt::format("there is no study \"{}\"; choose from {}", name, study_names()));
}

template <class Number>
void require_list(std::string_view name, std::vector<Number> values, double least, double most) {
  for (const Number value : values)
    require_range(fmt::format("one of the {}", name), value, least, most);
  std::ranges::sort(values);
  if (values.empty() || std::ranges::adjacent_find(values) != values.end()) {
    throw InputError(fmt::format("give one or more {}, all different", name));
  }
}

void validate(const StudyRequest& request) {
  if (request.name != "all") find_study(request.name);
  require_range("reservoirs", request.reservoirs, 1, 1000);
  require_range("steps", request.steps, 2, 1000);
  require_range("replicates", request.replicates, 1, 1e6);
  require_range("training reservoirs", request.training_reservoirs, 1, 1000);
  require_range("training seeds", request.training_seeds, 1, 100);
  require_range("updates", request.updates, 1, 1e7);
  require_range("scale seeds", request.scale_seeds, 1, 100);
  require_range("scale updates", request.scale_updates, 1, 1e6);
  require_range("connectivity reservoirs", request.connectivity_reservoirs, 2, 10'000);
  require_range("large cells", request.large_cells, 1000, 2e6);
  if (request.name != "learned" && !(request.decks.empty() && request.models.empty())) {
    throw InputError("only the study `learned` takes decks and models");
  }
  require_list("sizes", request.sizes, fewest_generated_cells, 1e6);
  require_list("tolerances", request.tolerances, 1e-10, 1.0);
}

std::string to_csv(std::span<const StudyResult> results) {
  CsvWriter csv({"study", "case", "method", "metric", "value", "ci_low", "ci_high", "n", "paper"});
  for (const StudyResult& row : results) {
    csv << row.study << row.case_name << row.method << row.metric << row.estimate.value
        << row.estimate.low << row.estimate.high << row.estimate.count << row.paper;
  }
  return csv.text();
}

}  // namespace

std::string study_names() {
  std::string names = "all";
  for (const Listed& one : listed) names.append(", ").append(one.name);
  return names;
}

StudyOutcome run_study(const StudyRequest& request, const Monitor& monitor) {
  validate(request);
  const StagedFolder folder(request.output);
  std::vector<std::string_view> names{request.name};
  if (request.name == "all") names.assign(paper_studies.begin(), paper_studies.end());

  report::Page page(fmt::format("Study: {}", request.name),
                    fmt::format("Porograph {}, seed {}. Errors and shares are fractions; intervals "
                                "are 95% bootstraps over whole reservoirs.",
                                version(), request.seed));
  study::Laboratory laboratory(request, monitor);
  StudyOutcome outcome;
  for (const std::string_view name : names) {
    const study::Study one = find_study(name);
    study::Findings findings(name, one.paper, request.replicates, page);
    laboratory.begin(name);
    page.section(one.title, one.introduction);
    outcome.summary.push_back(fmt::format("{}: {}", one.title, one.run(laboratory, findings)));
    page.summary(outcome.summary.back());
    findings.tabulate();
    outcome.results.insert(outcome.results.end(), findings.results().begin(),
                           findings.results().end());
  }
  folder.write("results.csv", to_csv(outcome.results));
  folder.write("report.html", page.html());
  folder.commit("results.csv");
  return outcome;
}

}  // namespace porograph
