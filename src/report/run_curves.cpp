#include "report/run_curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/quantities.hpp"

namespace porograph {
namespace {

using report::Chart;
using report::labelled;

constexpr double undefined = NAN;
constexpr std::size_t most_well_points = 40'000;
constexpr std::size_t most_curve_dates = 600;
constexpr std::size_t most_steps = 3000;
constexpr std::size_t wells_in_a_chart = 12;

/// Weighted by pore volume.
double reservoir_pressure(const Model& model, const State& state) {
  const Contents all = field_contents(model, state);
  return all.pressure_by_volume / all.pore_volume;
}

}  // namespace

bool is_sampled(std::size_t n, std::size_t count, std::size_t most) {
  return count <= most || n == 0 ||
         n * (most - 1) / (count - 1) != (n - 1) * (most - 1) / (count - 1);
}

void RunCurves::Curves::add(Phases produced, double injected, double bottom_hole,
                            const UnitSystem& units) {
  const double unit = rate_unit(units);
  oil.push_back(produced.oil / unit);
  water.push_back(produced.water / unit);
  injection.push_back(injected / unit);
  water_cut.push_back(produced.total() > 0.0 ? 100.0 * produced.water / produced.total()
                                             : undefined);
  pressure.push_back(bottom_hole / units.pressure.size);
}

RunCurves::RunCurves(const Simulation& simulation)
    : simulation_(simulation),
      model_(simulation.model()),
      initial_oil_(simulation.state().initial_oil()) {}

void RunCurves::record() {
  const State& state = simulation_.state();
  const std::size_t dates =
      std::clamp(most_well_points / (state.wells.size() + 1), 2UL, most_curve_dates);
  if (!is_sampled(simulation_.period() - 1, model_.schedule.periods.size(), dates)) return;

  while (wells_.size() < state.wells.size()) {  // A well that is added was shut until now.
    Curves& well = wells_.emplace_back();
    while (well.oil.size() < days_.size()) well.add({}, 0.0, undefined, model_.units);
  }
  WellFlow field;
  for (std::size_t n = 0; n < wells_.size(); ++n) {
    const WellState& well = state.wells[n];
    const double pressure = well.status == WellStatus::shut ? undefined : well.pressure;
    wells_[n].add(well.rate.produced, well.rate.injected, pressure, model_.units);
    field.produced += well.efficiency * well.rate.produced;
    field.injected += well.efficiency * well.rate.injected;
  }
  field_.add(field.produced, field.injected, reservoir_pressure(model_, state), model_.units);
  days_.push_back(state.time / units::day);
  recovery_.push_back(100.0 * state.field_total().produced.oil / initial_oil_);
}

void RunCurves::add_curves(report::Page& page) const {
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

void RunCurves::add_well_curves(report::Page& page) const {
  const report::Axis time{.start = model_.start};
  const UnitSystem& units = model_.units;
  const std::vector<WellSettings>& settings = simulation_.state().controls->wells;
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
        chart.series.push_back({.name = settings[n].name,
                                .x = days_,
                                .y = values,
                                .colour = static_cast<int>(n - first)});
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
      when = {{"Wells", settings[first].name + " to " + settings[end - 1].name}};
    for (const Chart* chart : {&oil, &cut, &injection, &pressure}) {
      if (!chart->series.empty()) page.add(*chart, when);
    }
  }
}

void RunCurves::add_certificates(report::Page& page) const {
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

std::optional<double> RunCurves::first_wet_time() const {
  const auto wet = std::ranges::find_if(field_.water_cut, [](double cut) { return cut > 50.0; });
  if (wet == field_.water_cut.end()) return {};
  return days_[wet - field_.water_cut.begin()] * units::day;
}

}  // namespace porograph
