#pragma once

#include <string_view>

#include "core/units.hpp"

namespace porograph {

/// The units of a case's files: the size of each in SI, and its label.
struct UnitSystem {
  struct Unit {
    double size;
    std::string_view label;
  };
  std::string_view name;
  Unit length, pressure, surface_volume, reservoir_volume;
};
inline constexpr UnitSystem metric_units{
    "METRIC", {1.0, "m"}, {units::bar, "bar"}, {1.0, "sm3"}, {1.0, "rm3"}};
inline constexpr UnitSystem field_units{"FIELD",
                                        {units::foot, "ft"},
                                        {units::psi, "psi"},
                                        {units::barrel, "stb"},
                                        {units::barrel, "rb"}};

/// In m^3/s, of a surface rate or a reservoir rate: the two units are of one size.
inline double rate_unit(const UnitSystem& units) {
  return units.surface_volume.size / units::day;
}

/// In m^3: a centipoise times the unit of reservoir volume, for each day and unit of pressure.
inline double transmissibility_unit(const UnitSystem& units) {
  return units::centipoise * units.reservoir_volume.size / (units::day * units.pressure.size);
}

}  // namespace porograph
