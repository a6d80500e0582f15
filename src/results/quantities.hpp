#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "model/case.hpp"
#include "physics/properties.hpp"

// What summary keywords mean, for whichever part of the field they are asked of.
namespace porograph {

/// What one well, group, region or connection moves, in SI.
struct Flows {
  WellFlow rate;
  WellFlow total;
  WellFlow observed_rate;
  WellFlow observed_total;
};

/// What a set of cells holds, in SI.
struct Contents {
  Phases in_place;
  double pore_volume = 0.0;
  double water_volume = 0.0;
  double pressure_by_volume = 0.0;  ///< Sums of pressure times the weight.
  double pressure_by_oil = 0.0;
  double initial_oil = 0.0;

  void add(const Model& model, const State& state, Index cell) {
    const double volume = porograph::pore_volume(model, cell, state.pressure[cell]);
    const double water = volume * state.saturation[cell];
    in_place += state.in_place[cell];
    pore_volume += volume;
    water_volume += water;
    pressure_by_volume += volume * state.pressure[cell];
    pressure_by_oil += (volume - water) * state.pressure[cell];
  }
  Contents operator+(const Contents& b) const {
    return {in_place + b.in_place,
            pore_volume + b.pore_volume,
            water_volume + b.water_volume,
            pressure_by_volume + b.pressure_by_volume,
            pressure_by_oil + b.pressure_by_oil,
            initial_oil + b.initial_oil};
  }
};

/// Of all cells, without `initial_oil`.
Contents field_contents(const Model& model, const State& state);

template <class Source>
struct Quantity {
  std::string unit;
  std::function<double(const Source&)> value;  ///< In that unit.
};

struct SummaryUnits {
  explicit SummaryUnits(const UnitSystem& units);

  struct Unit {
    std::string label;
    double size = 1.0;
    Unit per_day() const { return {label + "/DAY", size / units::day}; }
  };
  Unit liquid, gas, reservoir, pressure;
};

/// `name` is a keyword less its first letter, such as OPR, WITH, WCT or TPRSEA.
std::optional<Quantity<Flows>> flow_quantity(std::string_view name, const Case& model);
/// Such as PR, OIP or OE.
std::optional<Quantity<Contents>> content_quantity(std::string_view name, const Case& model);

}  // namespace porograph
