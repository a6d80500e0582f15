#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/simulation.hpp"
#include "report/cell_map.hpp"
#include "report/page.hpp"

namespace porograph {

/// The page of a run. Of many dates and wells it shows a selection.
class ForecastReport {
 public:
  enum class Maps { none, saturation };

  /// For a simulation that has not yet advanced, and that outlives this.
  explicit ForecastReport(const Simulation& simulation, Maps maps = Maps::saturation);

  /// Call after each `advance`.
  void record();
  /// `report.html`, up to the last date recorded.
  std::string html() const;

  /// Two of its sections, for other pages.
  void add_curves(report::Page& page) const;
  void add_certificates(report::Page& page) const;

 private:
  /// In the case's units. Rates of the field count downtime; those of a well do not.
  struct Curves {
    std::vector<double> oil, water, injection, water_cut, pressure;
    void add(Phases produced, double injected, double pressure, const UnitSystem& units);
  };

  void record_map();
  void add_well_curves(report::Page& page) const;
  void add_summary(report::Page& page) const;

  const Simulation& simulation_;
  const Case& model_;
  double initial_oil_ = 0.0;
  std::vector<double> days_;
  std::vector<double> recovery_;
  Curves field_;
  std::vector<Curves> wells_;
  std::optional<report::CellMap> map_;
};

}  // namespace porograph
