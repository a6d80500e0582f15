#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "core/statistics.hpp"

namespace porograph {

/// All of `porograph study`. The defaults are the paper's, where it gives them.
struct StudyRequest {
  std::string name = "all";
  std::filesystem::path output;
  std::uint64_t seed = 1;
  int reservoirs = 8;  ///< Held out in each suite, and at each size.
  int steps = 40;      ///< In a rollout.
  int replicates = bootstrap_replicates;

  int training_reservoirs = 8;
  int training_seeds = 3;  ///< Each draws its own training reservoirs and weights.
  int updates = 1000;
  int scale_seeds = 5;  ///< The same two for `scale`, whose budgets are matched.
  int scale_updates = 140;
  std::vector<int> sizes{314, 588, 1128, 2180, 4252};    ///< For `scale` and `hierarchy`.
  int connectivity_reservoirs = 24;                      ///< Half moderate, half strong.
  std::vector<double> tolerances{0.3, 0.1, 0.03, 0.01};  ///< On the residual, for `selector`.

  /// For `learned`: cases to run as well, models in place of the shipped ones of their kinds, and
  /// the cells in its large generated cases.
  std::vector<std::filesystem::path> decks, models;
  int large_cells = 50'000;
};

/// A row of `results.csv`. Shares and errors are fractions.
struct StudyResult {
  std::string study, case_name, method, metric;
  Estimate estimate;
  double paper;  ///< NaN where the paper's text gives no figure.
};

struct StudyOutcome {
  std::vector<StudyResult> results;
  std::vector<std::string> summary;  ///< A sentence or two for each study.
};

/// "all" and the name of each study, separated by commas.
std::string study_names();

/// Runs one study, or the paper's six, and writes `results.csv` and `report.html`. All but the
/// timings are the same on any number of threads.
StudyOutcome run_study(const StudyRequest& request, const Monitor& monitor = {});

}  // namespace porograph
