#pragma once

#include <span>
#include <vector>

#include "numerics/graph/pressure_system.hpp"
#include "physics/wells.hpp"
#include "wells/operation.hpp"

namespace porograph {

/// One well during a step, as a node of the graph, with the limit that binds it. Flows are
/// reservoir volumes as the reservoir sees them, so with the efficiency in them, and are positive
/// in the well's own direction.
struct Well : Operation {
  struct Perforation {
    Index cell = 0;
    Index edge = 0;
    bool blocked = false;      ///< To keep it from flowing backwards.
    double conductance = 0.0;  ///< When it is not blocked.
    double head = 0.0;         ///< Wellbore pressure less bottom-hole pressure.
    double flux = 0.0;         ///< From the cell to the well.
  };

  Index node = 0;
  const WellSettings* settings = nullptr;
  std::vector<Perforation> perforations;  ///< For each completion.

  WellMode mode = WellMode::off;
  bool undecided = false;  ///< Whether it has yet to pick a mode for new settings.
  int switches = 0;
  double flow = 0.0;
  double potential = 0.0;  ///< The flow at the pressure limit, were the cells' pressures to stay.

  Phases yield;        ///< Surface volumes in each unit of flow.
  Phases yield_error;  ///< What transport last found, less what the cells' mobilities foretold.
  Phases mean_shrinkage{1.0, 1.0};  ///< At the field's mean pressure.

  double limit = unlimited;  ///< On the flow, from the tightest rate limit.
  WellControl limited_by = WellControl::none;
  double assembled_flow = 0.0;  ///< The source that the system holds, in rate mode.

  double direction() const { return settings->injector ? -1.0 : 1.0; }
  bool flowing() const { return mode == WellMode::rate || mode == WellMode::pressure; }
  /// How much of a kind of rate is in each unit of flow.
  double content(RateKind kind) const;

  /// Goes on from `last`, as far as its operation allows. Its connections' edges start there.
  void resume(const WellState& last, Index first_edge);
  /// Sets conductances, wellbore heads, yield and potential. The cells' pressure covers all nodes.
  void evaluate(const CellFlows& cells);
  void apply_own_limits();
  /// Picks a first mode from the potential.
  void choose_mode();
  void assemble(PressureSystem& system);
  /// Takes its flows from a solution.
  void observe(std::span<const double> flux);
  /// Switches mode, and blocks or frees perforations, as the solution demands. Says if it did.
  bool switch_controls(std::span<const double> pressure, int most_switches);
  /// The relative amount by which the flow misses the limit that binds it.
  double miss() const;

 private:
  std::vector<PerforationFlow<double>> flows_;
  std::vector<double> heads_;
};

}  // namespace porograph
