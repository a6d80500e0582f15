#include "forecast/orders.hpp"

#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "core/vectors.hpp"
#include "physics/wells.hpp"
#include "wells/operation.hpp"

namespace porograph {
namespace {

constexpr double largest_value = 1e30;
/// As in WCONPROD and WCONINJE.
constexpr double default_least_pressure = 1.01325 * units::bar;
constexpr double default_most_pressure = 6895.0 * units::bar;

[[noreturn]] void refuse(std::string_view well, std::string_view message) {
  throw InputError(fmt::format("well {}: {}", well, message));
}

bool is_word(const std::string& text, const char* word) {
  return strcasecmp(text.c_str(), word) == 0;
}

WellStatus status_named(const std::string& name, std::string_view well) {
  if (is_word(name, "open")) return WellStatus::open;
  if (is_word(name, "shut")) return WellStatus::shut;
  if (is_word(name, "stop") || is_word(name, "stopped")) return WellStatus::stopped;
  refuse(well, fmt::format("the status is '{}'; expected open, stop or shut", name));
}

template <class Named>
Index find_named(const std::vector<Named>& all, std::string_view name, std::string_view kind) {
  const auto found = std::ranges::find(all, name, &Named::name);
  if (found != all.end()) return static_cast<Index>(found - all.begin());
  constexpr std::size_t most_shown = 30;
  std::string known;
  for (const Named& item : std::span(all).first(std::min(all.size(), most_shown)))
    known += " " + item.name;
  throw InputError(fmt::format("there is no {} '{}'; the run has{}{}", kind, name,
                               all.empty() ? " none" : known,
                               all.size() > most_shown ? " ..." : ""));
}

void set_rates(const WellOrder& order, double unit, WellSettings& well) {
  std::vector<double*> changed;
  const auto set = [&](const char* name, std::optional<double> value, double& limit) {
    if (!value) return;
    if (!(*value >= 0.0 && (*value <= largest_value || *value == unlimited)))
      refuse(well.name, fmt::format("{} is {}; expected 0 or more", name, *value));
    if (std::ranges::count(changed, &limit) > 0)
      refuse(well.name, fmt::format("{} sets a limit that is given twice; give one", name));
    changed.push_back(&limit);
    limit = *value * unit;
  };
  if (order.oil && well.injector) refuse(well.name, "it injects water, and takes no oil rate");
  RateLimits& limits = well.limits;
  double& liquid = well.injector ? limits.water : limits.liquid;
  set("oil", order.oil, limits.oil);
  set("water", order.water, limits.water);
  set("liquid", order.liquid, liquid);
  set("rate", order.rate, liquid);
  set("reservoir", order.reservoir, limits.reservoir);
  if (order.reservoir) well.matches_observed_voidage = false;
}

}  // namespace

WellSettings ordered(WellSettings well, const WellOrder& order, const UnitSystem& units) {
  if (order.status) well.status = status_named(*order.status, well.name);
  if (well.completions.empty() && (order.sets_limit() || well.status != WellStatus::shut))
    refuse(well.name, "it has no open completion at this date");
  if (order.injector.value_or(well.injector) != well.injector) {
    if (!order.sets_limit()) refuse(well.name, "a well that changes sides needs a rate or a bhp");
    well.injector = !well.injector;
    well.limits = {};
    well.pressure_limit = 0.0;
    well.observed_rate = {};
    well.history_target = WellControl::none;
    well.matches_observed_voidage = false;
  }
  set_rates(order, rate_unit(units), well);
  if (order.bhp) {
    if (!(*order.bhp > 0.0 && *order.bhp <= largest_value))
      refuse(well.name, fmt::format("bhp is {}; expected a pressure above 0", *order.bhp));
    well.pressure_limit = *order.bhp * units.pressure.size;
  }
  if (well.pressure_limit <= 0.0 && well.status != WellStatus::shut)
    well.pressure_limit = well.injector ? default_most_pressure : default_least_pressure;
  return well;
}

Index find_well(const Controls& controls, std::string_view name) {
  return find_named(controls.wells, name, "well");
}

std::vector<WellView> well_views(const Controls& controls, const State& state,
                                 const UnitSystem& units) {
  constexpr std::array statuses{"open", "stop", "shut"};
  const double daily = units::day / units.surface_volume.size;
  std::vector<WellView> views;
  Operation operation;
  for (const WellSettings& well : controls.wells) {
    operation.take(controls, state, views.size());
    const WellState& last = state.wells[views.size()];
    const Phases produced = daily * last.rate.produced;
    views.push_back(
        {well.name,
         well.injector,
         statuses[static_cast<int>(operation.status)],
         {produced.oil, produced.water, daily * last.rate.injected,
          ratio(produced.water, produced.total()), last.pressure / units.pressure.size,
          daily * well.limits.oil, daily * well.limits.water, daily * well.limits.liquid,
          daily * well.limits.reservoir, well.pressure_limit / units.pressure.size}});
  }
  return views;
}

WellSettings drilled(const NewWell& well, const Controls& controls, const Model& model,
                     const CellArrays& arrays) {
  constexpr std::size_t longest_name = 64;
  const auto unfit = [](unsigned char c) {
    return c <= ' ' || std::strchr("'\"*?[:/", c) != nullptr;
  };
  if (well.name.empty() || well.name.size() > longest_name ||
      std::ranges::any_of(well.name, unfit)) {
    throw InputError(
        fmt::format("'{}' cannot name a well; use 1 to {} characters, with no blank "
                    "and none of ' \" * ? [ : /",
                    well.name, longest_name));
  }
  if (std::ranges::count(controls.wells, well.name, &WellSettings::name) > 0)
    refuse(well.name, "the run has a well of that name already");
  if (!model.grid.layout || !arrays.contains("DX"))
    refuse(well.name, "only a deck's grid has the cell sizes that a new well needs");
  if (well.cells.empty()) refuse(well.name, "it needs at least one cell");
  const int axis = is_word(well.direction, "x") ? 0 : is_word(well.direction, "y") ? 1 : 2;
  if (axis == 2 && !is_word(well.direction, "z"))
    refuse(well.name, fmt::format("the direction is '{}'; expected x, y or z", well.direction));
  const double length = model.units.length.size;
  const double diameter = well.diameter ? *well.diameter * length : units::foot;
  if (!(diameter > 0.0)) refuse(well.name, fmt::format("the diameter is {}", diameter / length));

  WellSettings settings{.name = well.name,
                        .status = WellStatus::open,
                        .head = {well.cells[0][0], well.cells[0][1]},
                        .group = find_named(controls.groups, well.group, "group")};
  for (const std::array<Index, 3>& place : well.cells) {
    const auto refuse_cell = [&](std::string_view why) {
      refuse(well.name, fmt::format("cell ({}), counted from 0, {}", fmt::join(place, ", "), why));
    };
    const Index cell = model.grid.layout->cell_at(place);
    if (cell == no_index) refuse_cell("is inactive or outside the grid");
    if (std::ranges::count(settings.completions, cell, &Completion::cell) > 0)
      refuse_cell("is given twice");
    const auto at = [&](const char* name, double unit) {
      const std::vector<double>& values = *arrays.at(name);
      return values[values.size() == 1 ? 0 : cell] * unit;
    };
    const double factor =
        connection_factor({at("DX", length), at("DY", length), at("DZ", length) * at("NTG", 1.0)},
                          {at("PERMX", units::millidarcy), at("PERMY", units::millidarcy),
                           at("PERMZ", units::millidarcy)},
                          axis, diameter, well.skin);
    if (!(factor >= 0.0 && std::isfinite(factor)) || std::isinf(diameter + well.skin))
      refuse_cell("gets no connection factor; the diameter is too large, or the skin too low");
    if (factor == 0.0) continue;
    settings.completions.push_back(
        {cell, factor, model.grid.depth[cell], static_cast<int>(settings.completions.size()) + 1});
  }
  if (settings.completions.empty()) refuse(well.name, "none of its cells lets fluid through");
  settings.reference_depth = settings.completions.front().depth;
  return settings;
}

}  // namespace porograph
