#include "workflow/forecast_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/vectors.hpp"
#include "workflow/connectivity_report.hpp"

namespace porograph {
namespace {

using connectivity::undefined;
using report::Chart;
using report::percent;
using report::readable;

constexpr std::size_t most_well_points = 40'000;
constexpr std::size_t most_curve_dates = 600;
constexpr std::size_t most_steps = 3000;
constexpr std::size_t wells_in_a_chart = 12;

std::size_t map_dates(const Case& model) {
  const std::size_t affordable = report::CellMap::value_budget / (2UL * model.grid.cell_count());
  return std::min(std::clamp(affordable, 4UL, 9UL), model.schedule.periods.size() + 1);
}

WellFlow field_total(const State& state) {
  WellFlow total;
  for (const WellState& well : state.wells) {
    total.produced += well.total.produced;
    total.injected += well.total.injected;
  }
  return total;
}

/// Marks each well as it is in the last period that has it perforated.
void draw_wells(report::CellMap& map, const Schedule& schedule) {
  for (std::size_t well = 0; well < schedule.well_names.size(); ++well) {
    for (auto period = schedule.periods.rbegin(); period != schedule.periods.rend(); ++period) {
      const WellSettings& settings = period->operations->wells[well];
      if (settings.completions.empty() || settings.status == WellStatus::shut) continue;
      std::vector<Index> cells;
      for (const Completion& completion : settings.completions) cells.push_back(completion.cell);
      map.add_well(schedule.well_names[well], settings.injector, cells);
      break;
    }
  }
}

std::string labelled(std::string_view quantity, const UnitSystem::Unit& unit,
                     std::string_view per = {}) {
  return fmt::format("{} ({}{})", quantity, unit.label, per);
}

/// Of the last step's flux as it is; empty where they would weigh on the run, or do not settle.
DateConnectivity final_diagnostics(const Simulation& simulation) {
  constexpr Index most_cells = 300'000;
  if (simulation.steps().empty() || simulation.model().grid.cell_count() > most_cells) return {};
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

void ForecastReport::Curves::add(Phases produced, double injected, double bottom_hole,
                                 const UnitSystem& units) {
  const double rate_unit = units.surface_volume.size / units::day;
  oil.push_back(produced.oil / rate_unit);
  water.push_back(produced.water / rate_unit);
  injection.push_back(injected / rate_unit);
  water_cut.push_back(produced.total() > 0.0 ? 100.0 * produced.water / produced.total()
                                             : undefined);
  pressure.push_back(bottom_hole / units.pressure.size);
}

ForecastReport::ForecastReport(const Simulation& simulation, Maps maps)
    : simulation_(simulation),
      model_(simulation.model()),
      wells_(model_.schedule.well_names.size()) {
  for (const Phases& cell : simulation.state().in_place) initial_oil_ += cell.oil;
  if (maps == Maps::none) return;
  map_.emplace(model_.grid, 2 * map_dates(model_));
  map_->title = "Saturation and pressure";
  draw_wells(*map_, model_.schedule);
  record_map();
}

void ForecastReport::record_map() {
  if (!map_ ||
      !is_sampled(simulation_.period(), model_.schedule.periods.size() + 1, map_dates(model_)))
    return;
  const State& state = simulation_.state();
  const std::string date = report::iso_date(model_.start, state.time);
  map_->add({"Water saturation"}, date, state.saturation);
  map_->add({labelled("Pressure", model_.units.pressure)}, date, state.pressure,
            model_.units.pressure.size);
}

void ForecastReport::record() {
  record_map();
  const std::size_t dates =
      std::clamp(most_well_points / (wells_.size() + 1), 2UL, most_curve_dates);
  if (!is_sampled(simulation_.period() - 1, model_.schedule.periods.size(), dates)) return;

  const State& state = simulation_.state();
  WellFlow field;
  for (std::size_t n = 0; n < wells_.size(); ++n) {
    const WellState& well = state.wells[n];
    const double pressure = well.status == WellStatus::shut ? undefined : well.pressure;
    wells_[n].add(well.rate.produced, well.rate.injected, pressure, model_.units);
    field.produced += well.efficiency * well.rate.produced;
    field.injected += well.efficiency * well.rate.injected;
  }
  const double* volumes = state.pore_volume.data();
  const Index cells = model_.grid.cell_count();
  double pore_volume = 0.0;
#pragma omp simd reduction(+ : pore_volume)
  for (Index cell = 0; cell < cells; ++cell) pore_volume += volumes[cell];
  field_.add(field.produced, field.injected, dot(state.pore_volume, state.pressure) / pore_volume,
             model_.units);
  days_.push_back(state.time / units::day);
  recovery_.push_back(100.0 * field_total(state).produced.oil / initial_oil_);
}

void ForecastReport::add_curves(report::Page& page) const {
  const report::Axis time{.start = model_.start};
  const UnitSystem& units = model_.units;
  page.section("Field");
  page.add(Chart{"Rates",
                 {},
                 time,
                 {labelled("Rate", units.surface_volume, "/day")},
                 {{.name = "Oil produced", .x = days_, .y = field_.oil, .colour = 1},
                  {.name = "Water produced", .x = days_, .y = field_.water, .colour = 0},
                  {.name = "Water injected",
                   .x = days_,
                   .y = field_.injection,
                   .mark = report::Mark::dashed,
                   .colour = 5}}});
  page.add(Chart{"Recovery and water cut",
                 {},
                 time,
                 {"%"},
                 {{.name = "Oil recovered", .x = days_, .y = recovery_, .colour = 1},
                  {.name = "Water cut", .x = days_, .y = field_.water_cut, .colour = 0}}});
  add_well_curves(page);
}

void ForecastReport::add_well_curves(report::Page& page) const {
  const report::Axis time{.start = model_.start};
  const UnitSystem& units = model_.units;
  const std::vector<std::string>& names = model_.schedule.well_names;
  const auto flows = [](const std::vector<double>& rates) {
    return std::ranges::any_of(rates, [](double rate) { return rate > 0.0; });
  };
  if (!wells_.empty()) page.section("Wells", "Click a name in a legend to hide or show its curve.");
  for (std::size_t first = 0; first < wells_.size(); first += wells_in_a_chart) {
    const std::size_t end = std::min(first + wells_in_a_chart, wells_.size());
    Chart oil{"Oil rate", {}, time, {labelled("Rate", units.surface_volume, "/day")}};
    Chart cut{"Water cut", {}, time, {"%"}};
    Chart injection{"Injection rate", {}, time, oil.y};
    Chart pressure{"Bottom-hole pressure", {}, time, {labelled("Pressure", units.pressure)}};
    for (std::size_t n = first; n < end; ++n) {
      const auto add = [&](Chart& chart, const std::vector<double>& values) {
        chart.series.push_back(
            {.name = names[n], .x = days_, .y = values, .colour = static_cast<int>(n - first)});
      };
      if (flows(wells_[n].oil) || flows(wells_[n].water))
        add(oil, wells_[n].oil), add(cut, wells_[n].water_cut);
      if (flows(wells_[n].injection)) add(injection, wells_[n].injection);
      add(pressure, wells_[n].pressure);
    }
    pressure.series.push_back({.name = "Reservoir mean",
                               .x = days_,
                               .y = field_.pressure,
                               .mark = report::Mark::dashed,
                               .colour = 10});
    report::Choices when;
    if (wells_.size() > wells_in_a_chart)
      when = {{"Wells", names[first] + " to " + names[end - 1]}};
    for (const Chart* chart : {&oil, &cut, &injection, &pressure}) {
      if (!chart->series.empty()) page.add(*chart, when);
    }
  }
}

void ForecastReport::add_certificates(report::Page& page) const {
  const std::span<const StepRecord> steps = simulation_.steps();
  const std::size_t group = steps.size() / most_steps + 1;
  const auto series = [&](const char* name, double StepRecord::*field, int colour) {
    report::Series worst{.name = name, .mark = report::Mark::points, .colour = colour};
    for (std::size_t n = 0; n < steps.size(); ++n) {
      if (n % group == 0) worst.x.push_back(steps[n].time / units::day), worst.y.push_back(0.0);
      worst.y.back() = std::max(worst.y.back(), std::abs(steps[n].*field));
    }
    return worst;
  };
  const report::Axis time{.start = model_.start};
  page.section("Proof",
               fmt::format("Each point is {}. The bound is on the error of the discrete pressure "
                           "solve; it says nothing of "
                           "the grid, the time step or the geology. Exact zeros are not drawn.",
                           group == 1 ? "one pressure step"
                                      : fmt::format("the worst of {} pressure steps", group)));
  page.add(Chart{"Proven bound on the flux error",
                 {},
                 time,
                 {"Relative to the flux", true},
                 {series("", &StepRecord::relative_bound, 2)}});
  page.add(Chart{
      "Mass balance",
      {},
      time,
      {"Error relative to throughput", true},
      {series("Water", &StepRecord::water_balance, 0), series("Oil", &StepRecord::oil_balance, 1),
       series("Continuity", &StepRecord::continuity_defect, 4)}});
}

void ForecastReport::add_summary(report::Page& page) const {
  const UnitSystem::Unit& unit = model_.units.surface_volume;
  const auto volume = [&](double value) {
    return fmt::format("{} {}", readable(value / unit.size), unit.label);
  };
  const WellFlow total = field_total(simulation_.state());
  std::string story = fmt::format("By {} the field has produced {} of oil",
                                  report::iso_date(model_.start, simulation_.state().time),
                                  volume(total.produced.oil));
  if (initial_oil_ > 0.0)
    story += fmt::format(", {} of what was in place", percent(total.produced.oil / initial_oil_));
  story += total.injected > 0.0 ? fmt::format(", for {} of water injected.", volume(total.injected))
                                : ", with no injection.";
  const auto wet = std::ranges::find_if(field_.water_cut, [](double cut) { return cut > 50.0; });
  if (wet != field_.water_cut.end()) {
    story += fmt::format(
        " More water than oil is produced by {}.",
        report::iso_date(model_.start, days_[wet - field_.water_cut.begin()] * units::day));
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
  if (initial_oil_ > 0.0) page.headline("Recovery", percent(total.produced.oil / initial_oil_));
  page.headline("Water injected", volume(total.injected));
  if (!days_.empty() && !std::isnan(field_.water_cut.back()))
    page.headline("Final water cut", percent(field_.water_cut.back() / 100.0));
  page.headline("Worst flux bound", percent(bound));
}

std::string ForecastReport::html() const {
  report::Page page("Forecast for " + model_.name,
                    fmt::format("{} active cells, {} wells, from {}", model_.grid.cell_count(),
                                wells_.size(), report::iso_date(model_.start, 0.0)));
  add_summary(page);
  const DateConnectivity date = final_diagnostics(simulation_);
  for (const std::string& sentence : findings_at(date, model_.units)) page.summary(sentence);

  add_curves(page);
  page.section("Maps");
  if (map_) page.add(*map_);
  if (date.steady) {
    report::CellMap flights(model_.grid, 4);
    add_times_of_flight(flights, date);
    draw_wells(flights, model_.schedule);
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
  add_certificates(page);
  return page.html();
}

}  // namespace porograph
