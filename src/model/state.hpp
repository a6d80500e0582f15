#pragma once

#include <memory>
#include <set>
#include <span>
#include <vector>

#include "core/memory.hpp"
#include "model/controls.hpp"
#include "numerics/solver/proposer.hpp"
#include "numerics/solver/solver_memory.hpp"

namespace porograph {

/// What a well moves, in surface m^3 or m^3/s; never negative, but for oil that crossflow returns.
struct WellFlow {
  Phases produced;
  double injected = 0.0;
  double reservoir_produced = 0.0;  ///< Reservoir volumes at the field's mean pressure.
  double reservoir_injected = 0.0;
  std::vector<double> tracer_produced;  ///< For each tracer; those that are left out are zero.
  std::vector<double> tracer_injected;

  /// Adds `weight` times `part`.
  void add(const WellFlow& part, double weight = 1.0);
};

/// A completion that was open in the last time step. Rates are those while the well flows.
struct CompletionState : Completion {
  bool blocked = false;      ///< To keep it from flowing backwards.
  double conductance = 0.0;  ///< Factor times total mobility, m^3/(s Pa).
  double pressure = 0.0;     ///< In the wellbore.
  double flux = 0.0;         ///< Reservoir m^3/s, positive into the well.
  Phases rate;               ///< The same in surface m^3/s.

  WellFlow flow() const;
};

/// A cell that a well has been, or may be, completed in: an edge of the graph.
struct Connection {
  Index cell = 0;
  WellFlow total{};
};

/// What the run itself has closed of a well, whatever its controls say.
struct Closure {
  enum class Cause { none, economic, backflow };
  Cause well = Cause::none;
  std::set<int> completions;  ///< By number.
};

/// How a well enters the pressure equation.
enum class WellMode {
  off,       ///< Exchanges nothing.
  idle,      ///< Nothing passes the surface, but layers may feed each other.
  rate,      ///< A free node with a source.
  pressure,  ///< A fixed node.
};

struct WellState {
  WellStatus status = WellStatus::shut;  ///< Stopped, too, if it is open and cannot flow.
  WellControl control = WellControl::none;
  double pressure = 0.0;    ///< Bottom-hole; zero when shut.
  double efficiency = 1.0;  ///< The well's own times that of all the groups above it.
  WellFlow rate;            ///< While it flows: times `efficiency` for the field's rate.
  WellFlow total;           ///< With `efficiency` counted once, as in the next.
  WellFlow observed_total;
  std::vector<CompletionState> completions;
  std::vector<Connection> connections;  ///< By cell.
  Closure closure;

  // Where its next solve starts.
  WellMode mode = WellMode::off;
  WellStatus allowed = WellStatus::shut;  ///< The status that its controls and its closure gave.
  double flow = 0.0;   ///< Reservoir m^3/s in its own direction, with `efficiency`.
  Phases yield;        ///< Surface volumes in each unit of that.
  Phases yield_error;  ///< What transport found, less what the cells' mobilities foretold.

  /// The place among `connections` of a cell, or of the first after it.
  Index connection_at(Index cell) const;
};

/// The totals of the wells that were below a group when they flowed.
struct GroupState {
  WellFlow total;
  WellFlow observed_total;
};

struct AquiferState {
  double initial_pressure = 0.0;  ///< At the datum, as is the next.
  double pressure = 0.0;
  double rate = 0.0;  ///< Surface m^3/s into the reservoir.
  double total = 0.0;
};

/// What the choice of the next time step rests on.
struct Pace {
  double wanted = unlimited;    ///< The next step's length, before any scale; s.
  double pressure_trend = 0.0;  ///< Of the mean pressure, Pa/s.
};

/// Transport keeps its order of the nodes while that pays.
struct OrderMemory {
  std::shared_ptr<const LargeVector<Index>> levels;  ///< For each node; null until the first step.
  double fresh_revisits = 0.0;   ///< For each node, in the step that chose the order.
  double wasted_revisits = 0.0;  ///< Since then, that a fresh order would have saved.
};

/// Which of two preconditioners a run uses, and the counts that the choice rests on.
struct PreconditionerChoice {
  bool rival = false;
  double longest_step = 0.0;
  double mean_saving = 0.0;  ///< Of a recent step, with the rival.
  double regret = 0.0;       ///< What that has lost since it was last ahead.
};

/// All that the future of a run depends on, in SI: from equal states and controls, a step gives
/// equal bits. Rates are those of the last time step. Copies share only what never changes.
struct State {
  double time = 0.0;
  /// Those of the last step; before the first, every well is shut. Wells and groups are in their
  /// order.
  std::shared_ptr<const Controls> controls;

  Field<double> pressure;                                 ///< Of the oil, for each cell.
  Field<double> saturation;                               ///< Of the water.
  Field<Phases> in_place;                                 ///< Surface m^3.
  std::vector<std::vector<double>> tracer_concentration;  ///< For each tracer and cell.
  double mean_pressure = 0.0;                             ///< Weighted by oil volume.
  std::vector<WellState> wells;
  std::vector<GroupState> groups;
  std::vector<AquiferState> aquifers;

  // Where the last step was heading.
  double last_step = unlimited;    ///< Its length.
  Field<float> saturation_change;  ///< Over it.
  Field<float> flux;               ///< Reservoir m^3/s through each face; empty if it is not known.
  bool upwind_in_doubt = true;     ///< Whether the pressure may point to the wrong upwind cells.
  Pace pace;

  // What its solvers had learnt. Without these, results differ by no more than the tolerances.
  PressureHistory history;
  SolverMemory solver;
  OrderMemory order;
  PreconditionerChoice preconditioner;

  /// What all wells have moved.
  const WellFlow& field_total() const { return groups.front().total; }
  /// The oil in place, with all that has been produced.
  double initial_oil() const;

  /// Drops what the solvers had learnt, as when the graph changes.
  void forget_graph();
  /// Makes room for the wells, groups and completions of `coming`.
  void make_room(const Controls& coming);
  bool has_room(const Controls& coming) const;
  /// Gives up the memory of a large state that is about to be overwritten.
  void release_fields();
};

/// The rates that a well's controls say were observed, unless it is shut.
WellFlow observed_rate(const WellSettings& settings, const WellState& state);

}  // namespace porograph
