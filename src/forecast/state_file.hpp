#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/simulation.hpp"
#include "forecast/options.hpp"
#include "model/fingerprint.hpp"
#include "results/summary.hpp"

namespace porograph {

/// What a state file holds: all of a run but its deck.
struct SavedRun {
  std::filesystem::path path;
  Fingerprint model;
  RunChoices choices;
  Moment moment;
  std::vector<StepRecord> steps;
  SummaryHistory summary;

  /// Throws InputError, with the file's name, if it is of another kind or from a later release, cut
  /// short or damaged.
  explicit SavedRun(const std::filesystem::path& file);

  /// The moment, for a run of that case. Throws InputError if it is from another model.
  Moment moment_for(const Case& wanted) const;
};

/// Leaves an earlier file whole if it fails.
void write_state_file(const std::filesystem::path& path, const RunChoices& choices,
                      const Simulation& simulation, const SummaryHistory& summary);

}  // namespace porograph
