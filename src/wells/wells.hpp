#pragma once

#include <span>
#include <vector>

#include "model/settings.hpp"
#include "transport/saturation_transport.hpp"
#include "wells/well.hpp"

namespace porograph {

/// All the wells during one time step: their nodes and edges of the pressure equation, the limits
/// that bind them, and their rates. They read the cells and transport, and change neither.
class Wells {
 public:
  /// Takes up the wells where `state` left them, and gives their nodes of `pressure` a start. Keeps
  /// views of the first three.
  void begin(const Model& model, const Controls& controls, const Settings& settings,
             const State& state, std::span<double> pressure);
  /// Whether any runs otherwise than in the last step.
  bool changed() const { return changed_; }

  /// Takes the cells as they are linearised. Their pressure covers the wells' nodes too.
  void evaluate(const CellFlows& cells);
  void assemble(PressureSystem& system);

  enum class Review { settled, retargeted, switched };
  /// Says whether a solution obeys every limit, and if not, changes what must change.
  Review review(const PressureSolution& solution);

  std::vector<Junction> junctions(const FluidFields& cells, double duration) const;
  /// Learns from transport what the wells really yield. Returns false if that makes a well miss its
  /// target by so much that the pressure must be solved again.
  bool meet_targets(const SaturationTransport& transport, double duration);
  /// The little by which producers still miss their targets.
  std::vector<Transfer> shortfalls(const SaturationTransport& transport) const;

  /// Writes how each well runs, with rates from its yield.
  void describe(std::span<const double> pressure, std::span<WellState> states) const;
  /// After that: writes the rates that transport found.
  void count(const SaturationTransport& transport, double duration,
             std::span<WellState> states) const;

 private:
  void apply_limits();
  bool misses_target(const Well& well) const { return well.miss() > settings_->target_tolerance; }

  const Model* model_ = nullptr;
  const Controls* controls_ = nullptr;
  const Settings* settings_ = nullptr;
  std::vector<Well> wells_;
  bool changed_ = true;
};

}  // namespace porograph
