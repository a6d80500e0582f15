#pragma once

#include <string_view>
#include <vector>

#include "case/case.hpp"

namespace porograph {

/// The limit that binds a well.
enum class WellControl { none, pressure, oil, water, liquid, reservoir, group };

/// What a well moves, in surface m^3 or m^3/s; never negative.
struct WellFlow {
  Phases produced;
  double injected = 0.0;
  double reservoir_produced = 0.0;  ///< Reservoir volumes at the field's mean pressure.
  double reservoir_injected = 0.0;
  std::vector<double> tracer_produced;  ///< For each tracer.
  std::vector<double> tracer_injected;
};

struct CompletionState {
  Index cell = 0;
  double conductance = 0.0;  ///< Factor times total mobility, m^3/(s Pa).
  double pressure = 0.0;     ///< In the wellbore.
  double flux = 0.0;         ///< Reservoir m^3/s while the well flows, positive into the well.
  Phases rate;               ///< The same in surface m^3/s.
};

struct WellState {
  WellStatus status = WellStatus::shut;
  WellControl control = WellControl::none;
  double pressure = 0.0;    ///< Bottom-hole; zero when shut.
  double efficiency = 1.0;  ///< The well's own times that of all the groups above it.
  WellFlow rate;            ///< While it flows: times `efficiency` for the field's rate.
  WellFlow total;           ///< With `efficiency` counted once.
  std::vector<CompletionState> completions;
};

struct AquiferState {
  double pressure = 0.0;
  double rate = 0.0;  ///< Surface m^3/s into the reservoir.
  double total = 0.0;
};

/// The reservoir at one time, in SI. Rates are those of the last time step.
struct State {
  double time = 0.0;
  std::vector<double> pressure;                           ///< Of the oil, for each cell.
  std::vector<double> saturation;                         ///< Of the water.
  std::vector<Phases> in_place;                           ///< Surface m^3.
  std::vector<double> pore_volume;                        ///< At that pressure.
  std::vector<std::vector<double>> tracer_concentration;  ///< For each tracer and cell.
  std::vector<WellState> wells;
  std::vector<AquiferState> aquifers;
};

/// One pressure solve: a row of `steps.csv`. The last three are relative to throughput; the
/// balances are those of the time step that the solve belongs to.
struct StepRecord {
  double time = 0.0;  ///< At the end of the time step, s.
  std::string_view proposal;
  int iterations = 0;
  double relative_bound = 0.0;
  double continuity_defect = 0.0;
  double water_balance = 0.0;
  double oil_balance = 0.0;
};

}  // namespace porograph
