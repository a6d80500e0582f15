#pragma once

#include <functional>
#include <memory>

#include "proposal/methods.hpp"

namespace porograph {

/// Predicts which multigrid makes the rest of a run shorter. It reads counts and never a clock, so
/// a run repeats exactly.
class Selector {
 public:
  /// Hears of each step before it is solved, and guesses from the first.
  void foresee(const PressureStep& step);
  /// Hears of each step that is kept, each cycle, and each set-up that new fixed nodes force.
  void step(const PressureStep& step);
  void cycle() { ++cycles_; }
  void forced_set_up() { ++set_ups_; }

  bool learned() const { return learned_; }

 private:
  bool learned_ = false;
  double time_ = 0.0;
  double longest_step_ = 0.0;
  int cycles_ = 0;  ///< In the step at hand.
  int set_ups_ = 0;
  double mean_saving_ = 0.0;  ///< Of a recent step, with the learned multigrid.
  double regret_ = 0.0;       ///< What that has lost since it was last ahead.
};

/// `proposer`, with the classical multigrid or the one from `make_learned` as a Selector says.
Methods select_by_time(std::shared_ptr<Proposer> proposer,
                       std::function<std::unique_ptr<Preconditioner>()> make_learned);

}  // namespace porograph
