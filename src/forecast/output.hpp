#pragma once

#include <optional>

#include "core/files.hpp"
#include "deck/deck.hpp"
#include "forecast/page.hpp"
#include "results/restart_file.hpp"
#include "results/summary.hpp"

namespace porograph {

/// The result files of a run, from its start to its end.
class RunOutput {
 public:
  /// Keeps a view of `simulation`.
  RunOutput(const std::filesystem::path& folder, bool page, const Deck& deck,
            const Simulation& simulation);

  /// At each report date.
  void record();
  void write(const Summary& summary);
  /// Moves all into place, with `printed` as the print file.
  void commit(std::string_view printed);

 private:
  void write_restart();

  std::filesystem::path destination_;
  std::filesystem::path earlier_run_;  ///< The root name of the run that this one restarts, if any.
  StagedFolder folder_;
  const Simulation& simulation_;
  std::vector<RestartRequest> requests_;
  std::optional<RestartFile> restart_;
  std::optional<FaceLayout> faces_;
  std::optional<ForecastPage> page_;
};

}  // namespace porograph
