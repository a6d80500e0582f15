#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "connectivity/page.hpp"
#include "connectivity/tables.hpp"

namespace porograph {
namespace {

using report::percent;
using report::readable;

/// Up to four names, and then how many more.
std::string listed(std::vector<std::string> names) {
  constexpr std::size_t most = 4;
  if (names.size() > most) {
    names[most - 1] = fmt::format("{} others", names.size() - most + 1);
    names.resize(most);
  }
  if (names.size() == 1) return names[0];
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string strongest_link(const DateConnectivity& date, const UnitSystem& units) {
  const connectivity::FlowDiagnostics& steady = *date.steady;
  const std::size_t n = std::ranges::max_element(steady.rate.values) - steady.rate.values.begin();
  const double rate = steady.rate.values[n];
  if (rate <= 0.0) return fmt::format("On {} no injected fluid reaches a producer.", date.date);
  const std::size_t a = n / date.producers.size(), b = n % date.producers.size();
  return fmt::format(
      "On {0} the strongest link is {1} to {2}. It carries {3} {4}/day, which is {5} of what {1} "
      "injects and {6} of what {2} produces.",
      date.date, date.injectors[a].name, date.producers[b].name,
      readable(rate * units::day / units.reservoir_volume.size), units.reservoir_volume.label,
      percent(rate / steady.injectors.rate[a]), percent(rate / steady.producers.rate[b]));
}

std::string water_use(const DateConnectivity& date, const UnitSystem& units) {
  std::vector<std::pair<double, std::string>> yields;
  for (std::size_t a = 0; a < date.injectors.size(); ++a) {
    if (!std::isnan(date.oil_per_water(a)))
      yields.emplace_back(date.oil_per_water(a), date.injectors[a].name);
  }
  if (yields.empty()) return {};
  const auto [worst, best] = std::ranges::minmax(yields);
  if (best.first <= 1.02 * worst.first) {
    return fmt::format("Each {0} of water injected drives out {1} {0} of oil.",
                       units.surface_volume.label, readable(best.first));
  }
  return fmt::format(
      "Water is best spent in {1}, where each {0} drives out {2} {0} of oil, and worst in {3}, "
      "where it drives out {4}.",
      units.surface_volume.label, best.second, readable(best.first), worst.second,
      readable(worst.first));
}

std::string lost_flow(const DateConnectivity& date) {
  std::vector<std::string> trapped, unsupported, crossflowing, sentences;
  for (std::size_t a = 0; a < date.injectors.size(); ++a) {
    if (date.steady->rate.row_sum(a) < 0.5 * date.injectors[a].rate)
      trapped.push_back(date.injectors[a].name);
  }
  for (std::size_t b = 0; b < date.producers.size(); ++b) {
    if (date.steady->rate.column_sum(b) < 0.5 * date.producers[b].rate)
      unsupported.push_back(date.producers[b].name);
  }
  for (const auto* wells : {&date.injectors, &date.producers, &date.stopped}) {
    for (const ConnectedWell& well : *wells) {
      if (well.crossflow > 0.01 * std::abs(well.rate)) crossflowing.push_back(well.name);
    }
  }
  if (!trapped.empty())
    sentences.push_back("Most of what goes into " + listed(trapped) + " reaches no producer.");
  if (!unsupported.empty()) {
    sentences.push_back("Most of what comes out of " + listed(unsupported) +
                        " is driven by expansion or an aquifer, not by an injector.");
  }
  if (!crossflowing.empty())
    sentences.push_back("Fluid crosses between layers through " + listed(crossflowing) + ".");
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string disagreement(const DateConnectivity& date) {
  const std::optional<connectivity::Pairs> fluid = longest_fluid_shares(date);
  if (!date.hydraulic || !fluid || date.producers.size() < 2) return {};
  std::vector<std::string> differing;
  std::string example;
  int judged = 0;
  for (std::size_t a = 0; a < date.injectors.size(); ++a) {
    const Ranking ranking = compare_rankings(date, a, *fluid);
    if (!std::isnan(ranking.agree)) ++judged;
    if (ranking.agree != 0.0) continue;
    differing.push_back(date.injectors[a].name);
    if (!example.empty()) continue;
    example = fmt::format("{} is felt most at {}, but its fluid arrives most at {}",
                          differing.back(), ranking.by_pressure, ranking.by_fluid);
  }
  if (judged == 0) return {};
  if (differing.empty())
    return "For every injector, the producer that feels it most also receives the most of its "
           "fluid.";
  return fmt::format(
      "Pressure and fluid favour different producers for {} of {} injectors ({}): {}.",
      differing.size(), judged, listed(differing), example);
}

}  // namespace

std::optional<connectivity::Pairs> longest_fluid_shares(const DateConnectivity& date) {
  if (date.tracer && !date.tracer->horizons.empty()) {
    return std::ranges::max(date.tracer->horizons, {},
                            &connectivity::TracerResponse::Horizon::pore_volumes)
        .share;
  }
  return date.steady ? std::optional(date.steady->rate.row_shares()) : std::nullopt;
}

std::vector<std::string> findings_at(const DateConnectivity& date, const UnitSystem& units) {
  if (!date.has_pairs()) return {};
  std::vector<std::string> sentences;
  if (date.steady)
    sentences = {strongest_link(date, units), water_use(date, units), lost_flow(date)};
  sentences.push_back(disagreement(date));
  std::erase(sentences, "");
  return sentences;
}

std::vector<std::string> Connectivity::findings() const {
  const auto date =
      std::find_if(dates.rbegin(), dates.rend(), std::mem_fn(&DateConnectivity::has_pairs));
  if (date == dates.rend()) return {};
  std::vector<std::string> sentences = findings_at(*date, units);
  sentences.push_back(fmt::format("The figures for {} rest on {}.", date->date, date->basis));
  return sentences;
}

}  // namespace porograph
