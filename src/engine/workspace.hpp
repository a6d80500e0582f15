#pragma once

#include <memory>
#include <optional>

#include "engine/assembly.hpp"
#include "engine/methods.hpp"
#include "engine/outlook.hpp"
#include "engine/reservoir_step.hpp"
#include "wells/wells.hpp"

namespace porograph {

/// One solved pressure equation. Its views last until its workspace is used again.
struct FlowStep {
  ReservoirStep problem;
  const PressureSolution& solution;
};

/// The tree, the hierarchy, the order and the buffers of one model's time steps. It can be dropped
/// at any time: another rebuilds itself from the state, and gives the same bits.
class Workspace {
 public:
  /// Keeps a view of `model`. Nothing is built before the first step.
  explicit Workspace(const Model& model, Methods methods = {}, Monitor monitor = {});

  /// What the stages of a step share.
  struct Parts {
    Parts(const Model& model, std::shared_ptr<const Graph> graph);

    Outlook outlook;
    Assembly assembly;
    Wells wells;
    std::vector<AquiferTerm> aquifers;
    PressureSystem system;
    LargeVector<double> start;  ///< Each node's pressure before the step.
    Proposal proposal;
    std::unique_ptr<Proposer> proposer;
    PressureSolver solver;
    SaturationTransport transport;
  };

  /// Makes them ready for a step from `state`, with the fluids at its pressure.
  Parts& prepare(const State& state);
  /// Says that the step has ended with the fluids at the solution's pressure.
  void finish() { solved_ = true; }

  /// Whether `last_step` has one to tell of.
  bool has_step() const { return solved_; }
  /// The last pressure equation, of a step that ended at `state`.
  FlowStep last_step(const State& state) const;
  /// The surface rates of water and oil through each face, in the last step; zero before any.
  std::vector<Phases> face_rates() const;
  /// Gives up the last pressure system, which saves a copy when the run is done with.
  PressureSystem take_system() && { return std::move(parts_->system); }

  /// Frees what `last_step` does not need, until there is another step.
  void rest();

 private:
  bool fits(const State& state) const;

  const Model* model_;
  Methods methods_;
  Monitor monitor_;
  std::unique_ptr<Parts> parts_;
  std::optional<bool> rival_;  ///< Which preconditioner the solver has.
  bool solved_ = false;
};

}  // namespace porograph
