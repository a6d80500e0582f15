#include "connectivity/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "connectivity/tables.hpp"

namespace porograph {
namespace {

using connectivity::Pairs;
using connectivity::undefined;
using report::Choices;
using report::Page;

constexpr std::size_t most_dates = 12;
constexpr std::size_t most_wells = 40;
constexpr std::size_t most_arrows = 600;
constexpr std::size_t most_horizons = 6;

/// The wells with the largest rates, in their own order.
std::vector<std::size_t> largest(std::span<const ConnectedWell> wells) {
  std::vector<std::size_t> numbers(wells.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::stable_sort(numbers, std::greater(), [&](std::size_t n) { return wells[n].rate; });
  numbers.resize(std::min(numbers.size(), most_wells));
  std::ranges::sort(numbers);
  return numbers;
}

report::Matrix matrix(const DateConnectivity& date, std::string title, std::string caption,
                      const Pairs& pairs, double unit = 1.0) {
  report::Matrix figure{std::move(title), std::move(caption)};
  const std::vector<std::size_t> columns = largest(date.producers);
  for (const std::size_t b : columns) figure.columns.push_back(date.producers[b].name);
  for (const std::size_t a : largest(date.injectors)) {
    figure.rows.push_back(date.injectors[a].name);
    for (const std::size_t b : columns) figure.values.push_back(pairs(a, b) / unit);
  }
  if (figure.values.size() < pairs.values.size())
    figure.caption += " Only the largest wells are shown.";
  return figure;
}

report::WellMap well_map(const DateConnectivity& date, const UnitSystem& units) {
  report::WellMap map{
      "Where the injected fluid goes", "An arrow's width is the rate from injector to producer.",
      std::string(units.length.label), fmt::format("{}/day", units.reservoir_volume.label)};
  for (const auto* wells : {&date.injectors, &date.producers}) {
    for (const ConnectedWell& well : *wells) {
      map.wells.push_back({well.name, well.position[0] / units.length.size,
                           well.position[1] / units.length.size, well.injector});
    }
  }
  const Index injectors = std::ssize(date.injectors);
  for (Index a = 0; a < injectors; ++a) {
    for (Index b = 0; b < std::ssize(date.producers); ++b) {
      const double rate = date.steady->rate(a, b) * units::day / units.reservoir_volume.size;
      if (rate > 0.0) map.arrows.push_back({a, injectors + b, rate});
    }
  }
  std::ranges::stable_sort(map.arrows, std::greater(), &report::WellMap::Arrow::value);
  map.arrows.resize(std::min(map.arrows.size(), most_arrows));
  return map;
}

void add_water_use(Page& page, const DateConnectivity& date, const UnitSystem& units,
                   const Choices& when) {
  const auto& steady = *date.steady;
  const double volume = units.reservoir_volume.size;
  report::Chart yield{
      "Oil for water",
      "The oil that each injector's flow drives out. Short bars are water that goes round for "
      "little.",
      {},
      {fmt::format("{0} of oil for each {0} of water", units.surface_volume.label)}};
  report::Chart swept{"Swept volume",
                      "The pore volume that each injector's fluid passes through.",
                      {},
                      {fmt::format("Pore volume ({})", units.reservoir_volume.label)}};
  yield.series = {{.mark = report::Mark::bars, .colour = 1}};
  swept.series = {{.mark = report::Mark::bars, .colour = 0}};
  for (const std::size_t a : largest(date.injectors)) {
    yield.x.categories.push_back(date.injectors[a].name);
    yield.series[0].y.push_back(date.oil_per_water(a));
    swept.series[0].y.push_back(steady.injectors.volume[a] / volume);
  }
  swept.x = yield.x;
  if (std::ranges::any_of(yield.series[0].y, [](double y) { return !std::isnan(y); }))
    page.add(yield, when);
  page.add(swept, when);
}

void add_rankings(Page& page, const DateConnectivity& date, const Pairs& fluid,
                  std::span<const double> unrecovered, const Choices& when) {
  report::Table table{"Do the two rankings agree?",
                      "The correlation is Spearman's, over the producers: 1 is the same order.",
                      {"Injector", "Felt most at", "Arrives most at", "Agree", "Rank correlation"}};
  if (!unrecovered.empty()) table.header.emplace_back("Not yet produced (%)");
  for (const std::size_t a : largest(date.injectors)) {
    const Ranking ranking = compare_rankings(date, a, fluid);
    const char* agree = std::isnan(ranking.agree) ? "" : ranking.agree > 0.0 ? "yes" : "no";
    table.rows.push_back({date.injectors[a].name, ranking.by_pressure, ranking.by_fluid, agree,
                          std::round(100.0 * ranking.correlation) / 100.0});
    if (!unrecovered.empty())
      table.rows.back().emplace_back(std::round(1e3 * unrecovered[a]) / 10.0);
  }
  page.add(table, when);
}

void add_matrices(Page& page, const DateConnectivity& date) {
  const report::Choice on{"Date", date.date};
  if (date.hydraulic) {
    double bound = 0.0;
    for (const double value : date.hydraulic->bound.values) bound = std::fmax(bound, value);
    page.add(
        matrix(date, "Pressure: who feels an injector (%)",
               fmt::format(
                   "Where one more unit of injection comes out, with the producers held at their "
                   "current bottom-hole pressure. Each share is proven to within {:.0e}.",
                   1.5 * bound),
               date.hydraulic->share),
        {on});
  }
  const auto add_fluid = [&](const std::string& horizon, const std::string& caption,
                             const Pairs& shares, std::span<const double> unrecovered) {
    const Choices when{on, {"Horizon", horizon}};
    page.add(matrix(date, "Fluid: who receives its water (%)", caption, shares), when);
    if (date.hydraulic) add_rankings(page, date, shares, unrecovered, when);
  };
  if (date.tracer) {
    auto horizons = date.tracer->horizons;
    std::ranges::sort(horizons, std::greater(),
                      &connectivity::TracerResponse::Horizon::pore_volumes);
    horizons.resize(std::min(horizons.size(), most_horizons));
    for (const auto& [pore_volumes, share, unrecovered] : horizons) {
      add_fluid(fmt::format("{:g} PVI", pore_volumes),
                fmt::format("Of the tracer that has come out after {:g} PVI (pore volumes "
                            "injected), the share at each producer.",
                            pore_volumes),
                share, unrecovered);
    }
  }
  if (date.steady) {
    add_fluid("steady",
              "Of all that an injector sends to producers in the long run, the share at each.",
              date.steady->rate.row_shares(), {});
  }
}

void add_sweep(Page& page, const DateConnectivity& date, const UnitSystem& units) {
  const Choices when{{"Date", date.date}};
  if (date.steady) add_water_use(page, date, units, when);
  if (date.tracer) {
    report::Matrix times = matrix(
        date, "Breakthrough (days)",
        "When an injector's tracer first shows at a producer. A dash is none by the last horizon.",
        date.tracer->breakthrough, units::day);
    times.shares = false;
    page.add(times, when);
  }
  if (!date.steady) return;
  const connectivity::CapacityCurve& curve = date.steady->capacity;
  page.add(report::Chart{"Flow against storage (F-Phi)",
                         fmt::format("The further above the diagonal, the more flow takes a few "
                                     "fast paths. The Lorenz coefficient is {}.",
                                     report::readable(curve.lorenz)),
                         {"Share of pore volume"},
                         {"Share of flow"},
                         {{"This field", curve.storage, curve.flow},
                          {.name = "Even flow",
                           .x = {0, 1},
                           .y = {0, 1},
                           .mark = report::Mark::dashed,
                           .colour = 10}}},
           when);
  report::Series sweep;
  for (int n = 0; n <= 60; ++n) {
    sweep.x.push_back(0.05 * n);
    sweep.y.push_back(curve.sweep_at(0.05 * n));
  }
  page.add(report::Chart{"Sweep efficiency",
                         "For a front that moves with this flow and leaves nothing behind.",
                         {"Pore volumes injected"},
                         {"Share of pore volume swept"},
                         {sweep}},
           when);
  report::Chart drained{"Drained volume",
                        "The pore volume that flows to each producer.",
                        {},
                        {fmt::format("Pore volume ({})", units.reservoir_volume.label)},
                        {{.mark = report::Mark::bars, .colour = 1}}};
  for (const std::size_t b : largest(date.producers)) {
    drained.x.categories.push_back(date.producers[b].name);
    drained.series[0].y.push_back(date.steady->producers.volume[b] / units.reservoir_volume.size);
  }
  page.add(drained, when);
}

void add_headlines(Page& page, const DateConnectivity& date) {
  page.headline("Injectors and producers",
                fmt::format("{} and {}", date.injectors.size(), date.producers.size()));
  if (!date.steady) return;
  const auto& steady = *date.steady;
  const auto sum = [](const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  page.headline("Production driven by injection",
                report::percent(sum(steady.rate.values) / sum(steady.producers.rate)));
  page.headline("Swept by 1 pore volume", report::percent(steady.capacity.sweep_at(1.0)));
  page.headline("Lorenz coefficient", report::readable(steady.capacity.lorenz));
}

void add_regions(report::CellMap& map, const std::string& name, const DateConnectivity& date,
                 std::span<const ConnectedWell> wells, std::vector<double> region,
                 std::vector<std::string>& names) {
  std::vector<double> category;
  for (const ConnectedWell& well : wells) {
    category.push_back(static_cast<double>(std::ranges::find(names, well.name) - names.begin()));
    if (category.back() == std::ssize(names)) names.push_back(well.name);
  }
  for (double& value : region) {
    if (!std::isnan(value)) value = category[static_cast<std::size_t>(value)];
  }
  if (!names.empty()) map.add({name, false, names, "not reached"}, date.date, region);
}

}  // namespace

void add_allocation(Page& page, const DateConnectivity& date, const UnitSystem& units,
                    const Choices& when) {
  page.add(well_map(date, units), when);
  Pairs support = date.steady->rate;
  for (std::size_t n = 0; n < support.values.size(); ++n) {
    const double rate = date.steady->producers.rate[n % support.producers];
    support.values[n] = rate > 0.0 ? support.values[n] / rate : undefined;
  }
  page.add(matrix(date, "Who supports each producer (%)",
                  "Each column shares out a producer's rate among the injectors. What it lacks of "
                  "100 comes "
                  "from expansion or an aquifer.",
                  support),
           when);
}

void add_times_of_flight(report::CellMap& map, const DateConnectivity& date) {
  map.title = "Time of flight";
  map.caption = "How long fluid takes from an injector to a cell, or from there to a producer.";
  map.add({"From the injectors (days)", true, {}, "not reached"}, date.date,
          date.steady->injectors.time_of_flight, units::day);
  map.add({"To the producers (days)", true, {}, "not reached"}, date.date,
          date.steady->producers.time_of_flight, units::day);
}

ConnectivityReport::ConnectivityReport(const Case& model, std::size_t date_count)
    : date_count_(date_count),
      flights_(model.grid, 2 * std::min(date_count, most_dates)),
      regions_(model.grid, 3 * std::min(date_count, most_dates)),
      well_drawn_(model.schedule.well_names.size()) {
  regions_.title = "Regions and saturation";
  regions_.caption = "A cell belongs to the well that accounts for most of its fluid.";
}

void ConnectivityReport::record(const DateConnectivity& date, std::span<const double> saturation) {
  if (!is_sampled(recorded_++, date_count_, most_dates)) return;
  shown_.push_back(recorded_ - 1);
  if (date.steady) {
    add_times_of_flight(flights_, date);
    add_regions(regions_, "Swept by", date, date.injectors, date.steady->injectors.region,
                injector_names_);
    add_regions(regions_, "Drained by", date, date.producers, date.steady->producers.region,
                producer_names_);
  }
  if (!saturation.empty()) regions_.add({"Water saturation"}, date.date, saturation);
  for (const auto* wells : {&date.injectors, &date.producers}) {
    for (const ConnectedWell& well : *wells) {
      if (well_drawn_[well.number]) continue;
      well_drawn_[well.number] = true;
      for (report::CellMap* map : {&flights_, &regions_})
        map->add_well(well.name, well.injector, well.cells);
    }
  }
}

std::string ConnectivityReport::html(const Connectivity& result, const RunCurves* forecast) const {
  const std::string& first = result.dates.front().date;
  const std::string& last = result.dates.back().date;
  Page page("Who feeds whom in " + result.name,
            first == last ? "Interwell connectivity on " + last
                          : fmt::format("Interwell connectivity, {} to {}", first, last));
  for (const std::string& sentence : result.findings()) page.summary(sentence);
  for (const std::string& note : result.notes) page.summary(note);

  std::vector<const DateConnectivity*> dates;  // The latest first, since that is shown first.
  for (auto n = shown_.rbegin(); n != shown_.rend(); ++n) {
    if (result.dates[*n].has_pairs()) dates.push_back(&result.dates[*n]);
  }
  if (!dates.empty()) {
    add_headlines(page, *dates.front());
    if (dates.front()->steady) {
      page.section("Allocation");
      for (const auto* date : dates)
        add_allocation(page, *date, result.units, {{"Date", date->date}});
    }
    page.section(
        "Pressure against fluid",
        "Pressure spreads in all directions at once, while water follows the fastest paths. "
        "Rows are injectors and add up to 100; columns are producers.");
    for (const auto* date : dates) add_matrices(page, *date);
  }
  if (result.dates.back().steady) {
    page.section("Maps");
    page.add(flights_);
    page.add(regions_);
  }
  if (!dates.empty() && (dates.front()->steady || dates.front()->tracer)) {
    page.section("Water use and sweep");
    for (const auto* date : dates) add_sweep(page, *date, result.units);
  }
  if (forecast != nullptr) {
    forecast->add_curves(page);
    forecast->add_certificates(page);
  }
  return page.html();
}

}  // namespace porograph
