#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/controls.hpp"

namespace porograph {

/// What a deck's keywords say of one well anew, even if they say the same as before.
struct Restatement {
  enum Part { oil = 1, water = 2, liquid = 4, reservoir = 8, pressure = 16, status = 32, all = 63 };
  static int part_of(RateKind kind) { return 1 << static_cast<int>(kind); }

  Index well = 0;
  int parts = 0;
};

/// The time up to one report date.
struct Period {
  double end = 0.0;                          ///< Seconds since the start.
  std::shared_ptr<const Controls> controls;  ///< Shared by periods between which none changes.
  double longest_step = unlimited;           ///< Seconds.
  std::vector<Restatement> restated{};
};

/// A deck's controls over time. Each has all the wells and groups, in the order of the names.
struct Schedule {
  std::vector<std::string> well_names;
  std::vector<std::string> group_names{"FIELD"};
  std::vector<Period> periods;

  /// A restarted run's first period begins after this time, and after this many report steps.
  double start = 0.0;
  std::size_t first_report = 0;

  /// When that many periods have run.
  double time_after(std::size_t count) const { return count == 0 ? start : periods[count - 1].end; }
};

/// A schedule's wells and groups before any is drilled or told anything.
inline std::shared_ptr<const Controls> blank_controls(const Schedule& schedule) {
  Controls controls{.groups = {}};
  for (const std::string& name : schedule.well_names) controls.wells.push_back({.name = name});
  for (const std::string& name : schedule.group_names)
    controls.groups.push_back({.name = name, .parent = controls.groups.empty() ? no_index : 0});
  return std::make_shared<const Controls>(std::move(controls));
}

}  // namespace porograph
