#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/cell_map.hpp"
#include "workflow/connectivity.hpp"

namespace porograph {

class ForecastReport;

/// The page of `porograph connectivity`. Of many dates and wells it shows a selection.
class ConnectivityReport {
 public:
  ConnectivityReport(const Case& model, std::size_t date_count);

  /// Call for each date, while it has its cell fields.
  void record(const DateConnectivity& date, std::span<const double> saturation);
  /// With the curves and certificates of the simulation, if there was one.
  std::string html(const Connectivity& result, const ForecastReport* forecast) const;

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

/// Whether item `n` of `count` is among `most` that are spread evenly from the first to the last.
bool is_sampled(std::size_t n, std::size_t count, std::size_t most);

/// The tracer shares at the longest horizon, or else the steady ones.
std::optional<connectivity::Pairs> longest_fluid_shares(const DateConnectivity& date);
/// What stands out at a date, in plain sentences.
std::vector<std::string> findings_at(const DateConnectivity& date, const UnitSystem& units);

/// The well map and each producer's sources, side by side. These two need `date.steady`.
void add_allocation(report::Page& page, const DateConnectivity& date, const UnitSystem& units,
                    const report::Choices& when = {});
void add_times_of_flight(report::CellMap& map, const DateConnectivity& date);

}  // namespace porograph
