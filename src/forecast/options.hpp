#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "engine/methods.hpp"
#include "model/settings.hpp"

namespace porograph {

/// What a user chooses of how a run is solved.
struct RunChoices : MethodNames {
  std::optional<double> tolerance;  ///< By default that of the preset.
  double step_scale = 1.0;
  bool strict = false;  ///< Whether the preset is Settings::strict.

  /// Throws InputError.
  Settings settings() const {
    Settings chosen = strict ? Settings::strict() : Settings();
    chosen.tolerance = tolerance.value_or(chosen.tolerance);
    chosen.step_scale = step_scale;
    chosen.validate();
    return chosen;
  }
};

struct SavedRun;

struct RunOptions : RunChoices {
  Methods methods;                              ///< Those that the names stand for.
  std::shared_ptr<const SavedRun> saved;        ///< Where to go on from, if not from the start.
  std::optional<std::filesystem::path> output;  ///< The folder for result files, if any.
  bool report = true;                           ///< Whether report.html is among them.
  Monitor monitor;
};

}  // namespace porograph
