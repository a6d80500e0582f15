#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "connectivity/diagnostics.hpp"
#include "connectivity/hydraulic.hpp"
#include "connectivity/transient.hpp"
#include "engine/simulation.hpp"
#include "results/finished_run.hpp"

namespace porograph {

struct MeasureOptions {
  /// Any of `hydraulic`, `tracer` (with breakthrough) and `steady`.
  std::vector<std::string> measures{"hydraulic", "tracer", "steady"};
  /// The largest error bound of a hydraulic share, and the largest relative one of the flux.
  double bound = connectivity::default_hydraulic_tolerance;
  connectivity::TracerOptions tracer{};
  Monitor monitor{};

  bool wants(std::string_view measure) const;
  /// Throws InputError.
  void validate() const;
};

/// A well that is not shut. Rates are averages over uptime and downtime.
struct ConnectedWell : FlowSnapshot::Well {
  Index number = 0;  ///< In the schedule.

  std::array<double, 2> position{};  ///< The mean of its cells' centres.
  double rate = 0.0;                 ///< Net reservoir m^3/s, in the well's own direction.
  double crossflow = 0.0;            ///< What its perforations carry the other way.
};

/// Who feeds whom at one date, in SI. Pairs are numbered as `injectors` and `producers` are.
struct DateConnectivity {
  std::string date;  ///< ISO.
  std::string basis;
  std::vector<ConnectedWell> injectors;
  std::vector<ConnectedWell> producers;
  std::vector<ConnectedWell> stopped;
  std::optional<connectivity::HydraulicResponse> hydraulic;
  std::optional<connectivity::TracerResponse> tracer;
  std::optional<connectivity::FlowDiagnostics> steady;

  bool has_pairs() const { return !injectors.empty() && !producers.empty(); }
  /// The surface rate of oil that an injector's flow to a producer drives out. Needs `steady`.
  double oil_rate(std::size_t injector, std::size_t producer) const;
  /// The sum of that over the producers, for each unit of water injected.
  double oil_per_water(std::size_t injector) const;
};

DateConnectivity measure_connectivity(const Case& model, double time, const FlowSnapshot& flow,
                                      const MeasureOptions& options);

/// At the date that a simulation has just advanced to, with the flux of its last time step as it
/// is, within the run's tolerance.
DateConnectivity measure_connectivity(const Simulation& simulation, const MeasureOptions& options);

}  // namespace porograph
