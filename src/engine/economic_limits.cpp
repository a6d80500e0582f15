#include "engine/economic_limits.hpp"

#include <algorithm>
#include <map>

namespace porograph {
namespace {

double water_cut(Phases rate) {
  return rate.total() > 0.0 ? rate.water / rate.total() : 0.0;
}

int wettest_completion(const WellState& state, std::span<const Completion> completions) {
  std::map<int, Phases> rates;
  for (std::size_t at = 0; at < completions.size(); ++at) {
    rates[completions[at].number] += state.completions[at].rate;
  }
  return std::ranges::max_element(rates, {},
                                  [](const auto& entry) { return water_cut(entry.second); })
      ->first;
}

}  // namespace

std::optional<std::string> check_economic_limits(const EconomicLimits& limits,
                                                 const WellState& state,
                                                 std::span<const Completion> completions,
                                                 Closure& closure) {
  using Workover = EconomicLimits::Workover;
  const Phases rate = state.rate.produced;
  if (rate.oil < limits.least_oil_rate || rate.total() < limits.least_liquid_rate) {
    closure.well = true;
    return "closed: its rate is below the economic limit";
  }
  if (water_cut(rate) <= limits.most_water_cut || limits.workover == Workover::none) return {};
  if (limits.workover == Workover::well) {
    closure.well = true;
    return "closed: its water cut is above the economic limit";
  }
  const int wettest = wettest_completion(state, completions);
  bool below = false;
  for (const Completion& completion : completions) {
    if (completion.number == wettest || below) closure.completions.insert(completion.number);
    below |= completion.number == wettest && limits.workover == Workover::worst_and_below;
  }
  return "worked over: its water cut is above the economic limit";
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
