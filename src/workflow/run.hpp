#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "deck/deck.hpp"
#include "engine/simulation.hpp"
#include "results/summary.hpp"

namespace porograph {

struct RunOptions {
  double tolerance = default_tolerance;
  double step_scale = 1.0;
  std::string proposal = "auto";
  std::string preconditioner = "auto";
  std::filesystem::path model;         ///< A trained network; by default the one that ships.
  std::shared_ptr<Proposer> proposer;  ///< The user's own, in place of `proposal`.
  std::optional<std::filesystem::path> output;  ///< The folder for result files, if any.
  bool report = true;                           ///< Whether report.html is among them.
  Monitor monitor;
};

/// A forecast with its results. Result files take their places when the last period has run; a run
/// that is dropped before then leaves earlier results as they were.
class Run {
 public:
  Run(Deck deck, RunOptions options = {});
  Run(const std::filesystem::path& path, const RunOptions& options = {});
  ~Run();

  bool finished() const { return simulation().finished(); }
  /// Runs to the next report date.
  void advance();
  /// Runs to the end.
  void finish();

  const Simulation& simulation() const;
  const Summary& summary() const;
  /// A few lines for people: oil recovered, the worst bound, mass balance and time.
  std::string closing_summary() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace porograph
