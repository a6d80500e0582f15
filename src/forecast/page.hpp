#pragma once

#include <string>

#include "report/cell_map.hpp"
#include "report/run_curves.hpp"

namespace porograph {

/// The page of a run. Of many dates and wells it shows a selection.
class ForecastPage {
 public:
  /// For a simulation that outlives this.
  explicit ForecastPage(const Simulation& simulation);

  /// At each report date.
  void record();
  /// `report.html`, up to the last date recorded. Call it once.
  std::string html();

 private:
  void record_map();
  void add_summary(report::Page& page) const;

  const Simulation& simulation_;
  const Case& model_;
  RunCurves curves_;
  report::CellMap map_;
};

}  // namespace porograph
