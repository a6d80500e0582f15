#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "connectivity/connectivity.hpp"
#include "report/cell_map.hpp"
#include "report/run_curves.hpp"

namespace porograph {

/// The page of `porograph connectivity`. Of many dates and wells it shows a selection.
class ConnectivityReport {
 public:
  ConnectivityReport(const Case& model, std::size_t date_count);

  /// Call for each date, while it has its cell fields.
  void record(const DateConnectivity& date, std::span<const double> saturation);
  /// With the curves and certificates of the simulation, if there was one.
  std::string html(const Connectivity& result, const RunCurves* forecast) const;

 private:
  std::size_t date_count_;
  std::size_t recorded_ = 0;
  std::vector<std::size_t> shown_;
  report::CellMap flights_;
  report::CellMap regions_;
  std::vector<bool> well_drawn_;
  std::vector<std::string> injector_names_;  ///< In the order of the regions' colours.
  std::vector<std::string> producer_names_;
};

/// The tracer shares at the longest horizon, or else the steady ones.
std::optional<connectivity::Pairs> longest_fluid_shares(const DateConnectivity& date);
/// What stands out at a date, in plain sentences.
std::vector<std::string> findings_at(const DateConnectivity& date, const UnitSystem& units);

/// The well map and each producer's sources, side by side. These two need `date.steady`.
void add_allocation(report::Page& page, const DateConnectivity& date, const UnitSystem& units,
                    const report::Choices& when = {});
void add_times_of_flight(report::CellMap& map, const DateConnectivity& date);

}  // namespace porograph
