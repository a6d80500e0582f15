#include "forecast/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "connectivity/page.hpp"
#include "core/error.hpp"

namespace porograph {
namespace {

using report::labelled;
using report::percent;
using report::readable;

std::size_t map_dates(const Case& model) {
  const std::size_t affordable = report::CellMap::value_budget / (2UL * model.grid.cell_count());
  return std::min(std::clamp(affordable, 4UL, 9UL), model.schedule.periods.size() + 1);
}

/// Marks each well as it is now or, if it is shut, in the last period that has it perforated.
void draw_wells(report::CellMap& map, const Simulation& simulation) {
  const std::vector<Period>& periods = simulation.model().schedule.periods;
  const std::vector<WellSettings>& wells = simulation.state().controls->wells;
  const auto flows = [](const WellSettings& well) {
    return !well.completions.empty() && well.status != WellStatus::shut;
  };
  for (std::size_t at = 0; at < wells.size(); ++at) {
    const WellSettings* well = &wells[at];
    for (auto period = periods.rbegin(); period != periods.rend() && !flows(*well); ++period) {
      if (at < period->controls->wells.size()) well = &period->controls->wells[at];
    }
    if (!flows(*well)) continue;
    std::vector<Index> cells;
    for (const Completion& completion : well->completions) cells.push_back(completion.cell);
    map.add_well(wells[at].name, well->injector, cells);
  }
}

/// Of the last step's flux as it is; empty where they would weigh on the run, or do not settle.
DateConnectivity final_diagnostics(const Simulation& simulation) {
  constexpr Index most_cells = 300'000;
  if (!simulation.has_stepped() || simulation.model().grid.cell_count() > most_cells) return {};
  try {
    return measure_connectivity(simulation, {.measures = {"steady"}});
  } catch (const ConvergenceError&) {
    return {};
  }
}

double imbalance(const StepRecord& step) {
  return std::max(std::abs(step.water_balance), std::abs(step.oil_balance));
}

}  // namespace

ForecastPage::ForecastPage(const Simulation& simulation)
    : simulation_(simulation),
      model_(simulation.model()),
      curves_(simulation),
      map_(model_.grid, 2 * map_dates(model_)) {
  map_.title = "Saturation and pressure";
  record_map();
}

void ForecastPage::record_map() {
  if (!is_sampled(simulation_.period(), model_.schedule.periods.size() + 1, map_dates(model_)))
    return;
  const State& state = simulation_.state();
  const std::string date = report::iso_date(model_.start, state.time);
  map_.add({"Water saturation"}, date, state.saturation);
  map_.add({labelled("Pressure", model_.units.pressure)}, date, state.pressure,
           model_.units.pressure.size);
}

void ForecastPage::record() {
  record_map();
  curves_.record();
}

void ForecastPage::add_summary(report::Page& page) const {
  const UnitSystem::Unit& unit = model_.units.surface_volume;
  const auto volume = [&](double value) {
    return fmt::format("{} {}", readable(value / unit.size), unit.label);
  };
  const State& state = simulation_.state();
  const WellFlow& total = state.field_total();
  const double initial_oil = state.initial_oil();
  std::string story = fmt::format("By {} the field has produced {} of oil",
                                  report::iso_date(model_.start, simulation_.state().time),
                                  volume(total.produced.oil));
  if (initial_oil > 0.0)
    story += fmt::format(", {} of what was in place", percent(total.produced.oil / initial_oil));
  story += total.injected > 0.0 ? fmt::format(", for {} of water injected.", volume(total.injected))
                                : ", with no injection.";
  if (const std::optional<double> wet = curves_.first_wet_time()) {
    story += fmt::format(" More water than oil is produced by {}.",
                         report::iso_date(model_.start, *wet));
  }
  page.summary(story);

  double bound = 0.0, balance = 0.0;
  for (const StepRecord& step : simulation_.steps()) {
    bound = std::max(bound, step.relative_bound);
    balance = std::max(balance, imbalance(step));
  }
  page.summary(
      fmt::format("In each of the {} pressure steps the flux is proven to be within {} of the "
                  "exact one, and oil "
                  "and water are conserved to {:.0e} of throughput.",
                  simulation_.steps().size(), percent(bound), balance));
  page.headline("Oil produced", volume(total.produced.oil));
  if (initial_oil > 0.0) page.headline("Recovery", percent(total.produced.oil / initial_oil));
  page.headline("Water injected", volume(total.injected));
  Phases rate;
  for (const WellState& well : state.wells) rate += well.efficiency * well.rate.produced;
  if (rate.total() > 0.0) page.headline("Final water cut", percent(rate.water / rate.total()));
  page.headline("Worst flux bound", percent(bound));
}

std::string ForecastPage::html() {
  report::Page page(
      "Forecast for " + model_.name,
      fmt::format("{} active cells, {} wells, from {}", model_.grid.cell_count(),
                  simulation_.state().wells.size(), report::iso_date(model_.start, 0.0)));
  add_summary(page);
  const DateConnectivity date = final_diagnostics(simulation_);
  for (const std::string& sentence : findings_at(date, model_.units)) page.summary(sentence);

  curves_.add_curves(page);
  page.section("Maps");
  draw_wells(map_, simulation_);
  page.add(map_);
  if (date.steady) {
    report::CellMap flights(model_.grid, 4);
    add_times_of_flight(flights, date);
    draw_wells(flights, simulation_);
    page.add(flights);
  } else {
    page.text("For time of flight and allocation in this case, use porograph connectivity.");
  }
  if (date.has_pairs()) {
    page.section("Who feeds whom",
                 fmt::format("The flow on {}. The command porograph connectivity sets pressure "
                             "communication and tracers beside this, at any date.",
                             date.date));
    add_allocation(page, date, model_.units);
  }
  curves_.add_certificates(page);
  return page.html();
}

}  // namespace porograph
