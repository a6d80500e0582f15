#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/monitor.hpp"
#include "engine/economic_limits.hpp"
#include "engine/well.hpp"
#include "solver/pressure_solver.hpp"

namespace porograph {

/// All the wells: their part of the pressure equation, their controls and their rates. It is small
/// and may be copied, to try a step and take it back.
class Wells {
 public:
  explicit Wells(const Case& model);

  /// The cells and faces, with a node for each well and an edge for each perforation that the
  /// schedule ever opens.
  const std::shared_ptr<const Graph>& graph() const { return graph_; }
  std::span<const Well> all() const { return wells_; }

  /// Takes up a period's settings, less what economic limits have closed.
  void begin_period(const Period& period);
  /// Whether settings have changed since the last `finish`.
  bool changed() const { return changed_; }

  /// Before each time step. Gives wells that were off the pressure of their first cell.
  void begin_step(double mean_pressure, std::span<double> pressure);
  /// After the cells have been linearised.
  void evaluate(std::span<const CellFlow> cells, std::span<const double> pressure);
  void assemble(PressureSystem& system);

  enum class Review { settled, retargeted, switched };
  /// Says whether a solution obeys every limit, and if not, changes what must change.
  Review review(const PressureSolution& solution);

  std::vector<Junction> junctions(const FluidFields& cells, double duration) const;
  /// Learns from transport what the wells really yield. Returns false if that makes a well miss its
  /// target by so much that the pressure must be solved again.
  bool meet_targets(const SaturationTransport& transport, double duration);
  /// Takes out, or leaves in, the little by which producers still miss their targets.
  void trim_to_targets(SaturationTransport& transport) const;

  /// Writes status, control, pressure and completions, with rates from the yields.
  void describe(std::span<const double> pressure, std::span<WellState> states) const;
  /// Writes all of the wells' states after a step that is kept.
  void finish(const SaturationTransport& transport, std::span<const double> pressure,
              double duration, std::span<WellState> states);
  /// Closes wells and completions, and tells of that and of wells that cannot flow.
  void supervise(const State& state, const Monitor& monitor);

 private:
  void apply_settings();
  void apply_limits();

  const Case* model_;
  std::shared_ptr<const Graph> graph_;
  /// For each well, the edge of each cell.
  std::shared_ptr<const std::vector<std::map<Index, Index>>> edges_;
  const Operations* operations_ = nullptr;
  std::vector<GroupSettings> groups_;
  std::vector<Well> wells_;
  std::vector<Closure> closures_;
  std::vector<bool> undecided_;  ///< Wells that have yet to pick a mode for new settings.

  bool changed_ = true;
};

}  // namespace porograph
