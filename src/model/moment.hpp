#pragma once

#include <memory>

#include "model/schedule.hpp"
#include "model/state.hpp"

namespace porograph {

/// Controls from two sources. Where `controls` differ from `planned`, somebody has steered the run,
/// and that holds until the schedule says something of its own.
struct Steering {
  Controls controls;  ///< In force. Wells that were added come after the schedule's.
  std::shared_ptr<const Controls> planned;  ///< The schedule's, for the same time.
  /// Whether both are for the step to come. At a report date they are, at first, those of the last.
  bool entered = false;

  /// Takes up the schedule's `next` controls, and what it has `restated` with them.
  void follow(const std::shared_ptr<const Controls>& next, std::span<const Restatement> restated);
};

/// Brings into `next` what sets `now` apart from `planned`, unless `next` changes or `restated` it.
void keep_steered(const WellSettings& now, const WellSettings& planned, int restated,
                  WellSettings& next);

/// A run between two time steps.
struct Moment {
  State state;
  Steering steering;

  /// Puts wells and groups in the order of a schedule, by name, and makes room for all that it
  /// holds. Throws InputError if it lacks one that the moment's own schedule had.
  void align_with(const Schedule& schedule);
};

}  // namespace porograph
