#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "deck/deck.hpp"

// What a user tells a run between steps, in the deck's units. Each function throws InputError.
namespace porograph {

/// What is left out stays as it is. Rates are upper limits, and infinity lifts one.
struct WellOrder {
  std::optional<double> rate{};  ///< Of the water that it injects, or the liquid that it produces.
  std::optional<double> oil{};
  std::optional<double> water{};
  std::optional<double> liquid{};
  std::optional<double> reservoir{};
  std::optional<double> bhp{};
  std::optional<std::string> status{};  ///< open, stop or shut.
  std::optional<bool> injector{};       ///< A well that changes sides loses its earlier limits.

  bool sets_limit() const { return rate || oil || water || liquid || reservoir || bhp; }
};

/// `settings` as they are after the order.
WellSettings ordered(WellSettings settings, const WellOrder& order, const UnitSystem& units);

/// The place of a well among the controls.
Index find_well(const Controls& controls, std::string_view name);

/// A well as a user sees it: its rates and pressure in the last step, and its limits for the next.
struct WellView {
  static constexpr std::array names{
      "oil_rate",  "water_rate",  "injection_rate", "water_cut",       "bhp",
      "oil_limit", "water_limit", "liquid_limit",   "reservoir_limit", "bhp_limit"};
  std::string name;
  bool injector = false;
  std::string_view status;  ///< For the next step, with what the run itself has closed.
  std::array<double, names.size()> values{};
};

std::vector<WellView> well_views(const Controls& controls, const State& state,
                                 const UnitSystem& units);

struct NewWell {
  std::string name;
  std::vector<std::array<Index, 3>> cells;  ///< i, j and k, counted from 0, from heel to toe.
  std::optional<double> diameter{};         ///< By default a foot, as in COMPDAT.
  double skin = 0.0;
  std::string direction = "z";
  std::string group = "FIELD";
};

/// An open producer, with Peaceman's connection factors and no limits yet.
WellSettings drilled(const NewWell& well, const Controls& controls, const Model& model,
                     const CellArrays& arrays);

}  // namespace porograph
