#pragma once

#include <chrono>
#include <vector>

#include "model/case.hpp"
#include "results/eclipse_file.hpp"

namespace porograph {

/// A moment of a run, to the microsecond.
struct CalendarTime {
  CalendarTime(const Case& model, double time);

  int year, month, day, hour, minute, microsecond;
};

/// How many values each well and each connection has in the arrays of a restart file.
struct WellArraySizes {
  static constexpr int well_integers = 155, well_reals = 122, well_doubles = 130, well_words = 3;
  static constexpr int connection_integers = 25, connection_reals = 41, connection_doubles = 58;
  int wells = 0;
  int connections = 0;  ///< The most that a well has.
};

/// 1 for METRIC and 2 for FIELD.
int unit_code(const UnitSystem& units);
/// As in WMCTL.
int control_code(WellControl control);

/// INTEHEAD, LOGIHEAD and DOUBHEAD, at that time and report step.
void write_headers(EclipseFile& file, const Case& model, double time, int step,
                   WellArraySizes sizes = {});

}  // namespace porograph
