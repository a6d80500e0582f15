#include "wells/closures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

namespace porograph {
namespace {

double water_cut(Phases rate) {
  return rate.total() > 0.0 ? rate.water / rate.total() : 0.0;
}

int wettest_completion(const WellState& state) {
  std::map<int, Phases> rates;
  for (const CompletionState& completion : state.completions)
    rates[completion.number] += completion.rate;
  return std::ranges::max_element(rates, {},
                                  [](const auto& entry) { return water_cut(entry.second); })
      ->first;
}

/// Closes what a producer's rates condemn, and says why.
std::optional<std::string> check_economic_limits(const EconomicLimits& limits, WellState& state) {
  Closure& closure = state.closure;
  using Workover = EconomicLimits::Workover;
  const Phases rate = state.rate.produced;
  if (rate.oil < limits.least_oil_rate || rate.total() < limits.least_liquid_rate) {
    closure.well = Closure::Cause::economic;
    return "closed: its rate is below the economic limit";
  }
  if (water_cut(rate) <= limits.most_water_cut || limits.workover == Workover::none) return {};
  if (limits.workover == Workover::well) {
    closure.well = Closure::Cause::economic;
    return "closed: its water cut is above the economic limit";
  }
  const int wettest = wettest_completion(state);
  bool below = false;
  for (const Completion& completion : state.completions) {
    if (completion.number == wettest || below) closure.completions.insert(completion.number);
    below |= completion.number == wettest && limits.workover == Workover::worst_and_below;
  }
  return "worked over: its water cut is above the economic limit";
}

/// By more than the error in a pressure, so that a well which has merely run down stays open.
bool runs_backwards(const WellSettings& settings, const WellState& state) {
  const double margin = state.pressure - settings.pressure_limit;
  return state.mode == WellMode::idle &&
         (settings.injector ? -margin : margin) < -2e-3 * state.pressure;
}

}  // namespace

std::vector<std::string> close_wells(const Controls& controls, std::span<WellState> wells) {
  std::vector<std::string> news;
  for (std::size_t at = 0; at < controls.wells.size(); ++at) {
    const WellSettings& settings = controls.wells[at];
    WellState& well = wells[at];
    if (well.allowed != WellStatus::open) continue;
    std::optional<std::string> what;
    if (runs_backwards(settings, well)) {
      well.closure.well = Closure::Cause::backflow;
      what = fmt::format("closed until the deck opens it again: at its pressure limit it would {}",
                         settings.injector ? "produce" : "inject");
    } else if (!settings.injector) {
      what = check_economic_limits(settings.economic, well);
    }
    if (what) news.push_back(fmt::format("well {} {}", settings.name, *what));
  }
  return news;
}

double time_to_economic_limit(const EconomicLimits& limits, Phases before, Phases now,
                              double duration) {
  double time = unlimited;
  const auto approach = [&](double margin_before, double margin) {
    if (margin < margin_before) time = std::min(time, duration * margin / (margin_before - margin));
  };
  if (limits.least_oil_rate > 0.0) {
    approach(before.oil - limits.least_oil_rate, now.oil - limits.least_oil_rate);
  }
  if (limits.least_liquid_rate > 0.0) {
    approach(before.total() - limits.least_liquid_rate, now.total() - limits.least_liquid_rate);
  }
  if (limits.workover != EconomicLimits::Workover::none) {
    approach(limits.most_water_cut - water_cut(before), limits.most_water_cut - water_cut(now));
  }
  return time;
}

}  // namespace porograph
