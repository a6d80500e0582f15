#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "connectivity/date.hpp"
#include "deck/deck.hpp"
#include "report/page.hpp"

namespace porograph {

struct ConnectivityOptions : MeasureOptions {
  /// Report dates as 2025-03-24, or `first`, `last` or `all`.
  std::vector<std::string> dates{"first", "last"};
  double tolerance = default_tolerance;         ///< For the steps that lead up to a date.
  std::optional<std::filesystem::path> output;  ///< The folder for result files, if any.
  bool report = true;                           ///< Whether report.html is among them.
  bool cell_files = true;   ///< Whether the files for ResInsight and ParaView are.
  bool keep_cells = false;  ///< Whether each date's cell fields stay in the result.
};

/// Who feeds whom in one case, in SI.
struct Connectivity {
  struct NamedTable {
    std::string name;  ///< Of its CSV file, without the ending.
    report::Table table;
  };

  std::string name;
  UnitSystem units = metric_units;
  std::vector<std::string> notes;  ///< What a reader should know about how the case was treated.
  std::vector<DateConnectivity> dates;

  /// The tidy tables, in the case's units. An undefined value is NaN.
  std::vector<NamedTable> tables() const;
  /// The findings at the last date with links, in a few plain sentences.
  std::vector<std::string> findings() const;
};

/// The whole command, for a deck, a generated case or another simulator's finished run.
Connectivity analyse_connectivity(const std::filesystem::path& path,
                                  const ConnectivityOptions& options = {},
                                  CaseReader read = read_deck);

}  // namespace porograph
