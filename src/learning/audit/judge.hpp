#pragma once

#include "learning/audit/checks.hpp"
#include "learning/audit/dataset.hpp"

namespace porograph::audit {

/// One check over the steps of one reservoir.
struct Tally {
  int count = 0;  ///< Zero if the model gives nothing to check.
  double sum = 0.0;
  double worst = 0.0;
  int worst_step = 0;

  double mean() const { return sum / count; }
};

/// One model on one reservoir.
struct Scores {
  ByCheck<Tally> tallies{};
  double seconds = 0.0;  ///< The mean wall time of a prediction.

  /// A value that is not a number counts as infinite.
  void add(Check check, int step, double value);
};

/// Asks every question of the dataset, with its probes, and then lets the model run on by itself.
/// Throws InputError, naming the step, for an answer that makes no sense.
Scores judge(const Dataset& dataset, const Surrogate& model, const Monitor& monitor = {});

}  // namespace porograph::audit
