#include "engine/simulation.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "physics/tables.hpp"
#include "support/cases.hpp"
#include "transport/dissection.hpp"

namespace porograph {
namespace {

using testing::add_periods;
using testing::box_case;
using testing::five_spot;
using testing::initial_pressure;
using testing::injector;
using testing::make_compressible;
using testing::producer;
using units::bar;
using units::day;

/// Runs to the end, and holds every step to the guarantees.
State simulate(const Case& model, const SimulationOptions& options = {}) {
  Simulation simulation(std::make_shared<Case>(model), options);
  while (!simulation.finished()) {
    simulation.advance();
    EXPECT_EQ(simulation.state().time, model.schedule.periods[simulation.period() - 1].end);
  }
  StepRecord worst;
  for (const StepRecord& step : simulation.steps()) {
    worst.relative_bound = std::max(step.relative_bound, worst.relative_bound);
    worst.continuity_defect = std::max(step.continuity_defect, worst.continuity_defect);
    worst.oil_balance = std::max({step.oil_balance, step.water_balance, worst.oil_balance});
  }
  EXPECT_LE(worst.relative_bound, options.settings.tolerance);
  EXPECT_LE(worst.continuity_defect, 1e-12);
  EXPECT_LE(worst.oil_balance, 1e-10);
  double least = 0.0;
  for (const Phases held : simulation.state().in_place)
    least = std::min({least, held.water, held.oil});
  EXPECT_GE(least, -1e-6 * model.grid.pore_volume[0]);  // Shares are in single precision.
  return simulation.state();
}

/// The mean error in saturation, with time steps as fine as the cells.
double buckley_leverett_error(Index cells) {
  constexpr double injected = 0.3;  // Pore volumes.
  Case model = box_case(cells, 1, 1);
  add_periods(model, cells, 60.0,
              {{injector({0}, injected * 200.0 / 60.0), producer({cells - 1})}});
  const State state = simulate(model);

  // f = s^2 / (s^2 + (1 - s)^2 / 5), whose tangent from the origin touches at 1 / sqrt(6).
  const auto speed = [](double s) {
    return 0.4 * s * (1 - s) / std::pow(s * s + 0.2 * (1 - s) * (1 - s), 2);
  };
  const double shock = 1.0 / std::sqrt(6.0);
  double error = 0.0;
  for (Index cell = 0; cell < cells; ++cell) {
    const double wanted = (cell + 0.5) / cells / injected;
    double exact = 1.0;
    while (exact > shock && speed(exact) < wanted) exact -= 1e-4;
    error += std::abs(state.saturation[cell] - (exact > shock ? exact : 0.0)) / cells;
  }
  return error;
}

TEST(Transport, ConvergesToBuckleyLeverett) {
  const double fine = buckley_leverett_error(800);
  EXPECT_LT(fine, 0.006);
  EXPECT_LT(fine, 0.35 * buckley_leverett_error(200));
}

TEST(Transport, SegregatesByGravityAtTheAnalyticRate) {
  constexpr Index cells = 200;
  Case model = box_case(1, 1, cells);
  model.gravity = units::gravity;
  std::ranges::fill(model.initial_saturation, 0.5);
  add_periods(model, 50, 600.0, {});
  const State state = simulate(model);

  // Until the waves from the ends arrive, the middle passes k A drho g lw lo / (lw + lo).
  const double flux =
      100.0 * units::millidarcy * 100.0 * 200.0 * units::gravity * 250.0 * 50.0 / 300.0;
  double gained = 0.0;
  for (Index cell = cells / 2; cell < cells; ++cell) gained += state.in_place[cell].water - 100.0;
  EXPECT_NEAR(gained, flux * state.time, 0.002 * gained);

  add_periods(model, 1, 1e9, {});
  const State settled = simulate(model);
  EXPECT_LT(settled.saturation[cells / 2 - 2], 0.02);
  EXPECT_GT(settled.saturation[cells / 2 + 1], 0.98);
}

TEST(Transport, SettlesIntoTheCapillaryTransitionZone) {
  constexpr Index cells = 10;
  constexpr double entry = 4.0 * bar;
  Case model = box_case(1, 1, cells);
  model.gravity = units::gravity;
  model.saturation_functions.tables = {
      SaturationTable({{0.0, {{0.0, 1.0}, entry}}, {1.0, {{1.0, 0.0}, 0.0}}})};
  std::ranges::fill(model.initial_saturation, 0.5);
  add_periods(model, 10, 1e5, {});
  const State state = simulate(model);
  for (Index cell = 0; cell < cells; ++cell) {
    const double capillary_rise = 200.0 * units::gravity * 10.0 * (cell - 4.5);
    EXPECT_NEAR(state.saturation[cell], 0.5 + capillary_rise / entry, 2e-3);
  }
}

TEST(Transport, ATinyCellDoesNotShortenTheStep) {
  Case model = five_spot(9, 2);
  const auto count_steps = [&] {
    int steps = 0;
    SimulationOptions options;
    options.on_step = [&](const KeptStep&) { ++steps; };
    simulate(model, options);
    return steps;
  };
  const int before = count_steps();
  for (const Index cell : {39, 38, 30, 120}) model.grid.pore_volume[cell] *= 1e-7;
  EXPECT_LE(count_steps(), before + 1);
}

TEST(Simulation, EveryProposalGivesTheSameForecast) {
  const Case model = five_spot(11, 3);
  for (const double tolerance : {1e-2, 1e-7}) {
    std::vector<State> states;
    for (const char* name : {"history", "previous", "zero"}) {
      SimulationOptions options;
      options.settings.tolerance = tolerance;
      options.methods.proposer = classical_proposer(name);
      states.push_back(simulate(model, options));
      for (std::size_t well = 1; well < 4; ++well) {
        const double oil = states.front().wells[well].total.produced.oil;
        EXPECT_NEAR(states.back().wells[well].total.produced.oil, oil,
                    std::max(tolerance, 1e-4) * oil)
            << name;
      }
    }
  }
}

/// Equal columns of cells, flooded from end to end, whose front starts just short of the middle.
Case line_drive(Index columns) {
  constexpr Index rows = 480;
  Case model = box_case(columns, rows, 1);
  std::fill_n(model.initial_saturation.begin(), columns * (rows / 2 - 3), 0.6);
  std::vector<Index> first(columns), last(columns);
  std::iota(first.begin(), first.end(), 0);
  std::iota(last.begin(), last.end(), columns * (rows - 1));
  add_periods(model, 3, 0.1, {{injector(first, 2000.0 * columns, 1e7 * bar), producer(last)}});
  return model;
}

TEST(Simulation, AGridThatIsCutForThreadsFloodsAsAWholeOneDoesOnAnyThreadCount) {
  constexpr Index columns = 420;
  const Case model = line_drive(columns);
  ASSERT_GT(Dissection(Graph(model.grid.cell_count(), model.grid.faces), model.grid).end(), 2);
  SimulationOptions options;
  options.settings.tolerance = 1e-5;
  State one, two;
  with_threads(1, [&] { one = simulate(model, options); });
  with_threads(2, [&] { two = simulate(model, options); });
  EXPECT_TRUE(one.pressure == two.pressure);
  EXPECT_TRUE(one.in_place == two.in_place);

  const Field<double> whole = simulate(line_drive(1), options).saturation;
  EXPECT_GT(whole[whole.size() / 2 + 1], 0.1);
  double largest_gap = 0.0;
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) {
    largest_gap = std::max(largest_gap, std::abs(two.saturation[cell] - whole[cell / columns]));
  }
  EXPECT_LT(largest_gap, 1e-3);
}

TEST(Simulation, DepletionFollowsTheMaterialBalanceOfATank) {
  Case model = box_case(3, 3, 1);
  make_compressible(model);
  WellSettings well = producer({4}, bar);
  well.limits.oil = 0.2 / day;
  add_periods(model, 5, 20.0, {{well}});
  const State state = simulate(model);
  EXPECT_NEAR(state.wells[0].total.produced.oil, 20.0, 1e-6);
  // 1 + x + x^2 / 2 = the share of the oil that is left, with x = c dp.
  const double left = 1.0 - 20.0 / (9 * 200.0 / 1.3);
  EXPECT_NEAR(state.pressure[0], initial_pressure + (std::sqrt(2.0 * left - 1.0) - 1.0) / 2e-9,
              0.1 * bar);
}

TEST(Simulation, AFetkovichAquiferFillsATankExponentially) {
  Case model = box_case(1, 1, 1);
  model.pvt[0].rock_compressibility = 1e-9;
  model.pvt[0].rock_reference_pressure = initial_pressure;
  const double capacity = 200.0 * 1e-9;
  const FetkovichAquifer tank{capacity / (100.0 * day), capacity};
  model.aquifers.push_back({1, tank, 0.0, initial_pressure + 10.0 * bar, 0, {{0, 1.0}}});
  add_periods(model, 100, 0.5, {});
  EXPECT_NEAR(simulate(model).pressure[0], initial_pressure + 5.0 * bar * (1.0 - std::exp(-1.0)),
              0.02 * bar);
}

TEST(Wells, AnOilTargetIsMetWhileTheWaterCutRises) {
  Case model = box_case(10, 1, 1);
  make_compressible(model);
  WellSettings well = producer({9}, bar);
  well.limits.oil = 2.0 / day;
  add_periods(model, 14, 30.0, {{injector({0}, unlimited, 220 * bar), well}});
  const WellState state = simulate(model).wells[1];
  EXPECT_EQ(state.control, WellControl::oil);
  EXPECT_NEAR(state.total.produced.oil, 840.0, 1e-3);
  EXPECT_GT(state.rate.produced.water, state.rate.produced.oil);
}

TEST(Wells, ATrappedInjectorGoesToItsPressureLimit) {
  Case model = box_case(3, 1, 1);
  add_periods(model, 2, 10.0, {{injector({0}, 100.0, 300 * bar)}});
  const State state = simulate(model);
  EXPECT_NEAR(state.pressure[2], 300 * bar, 0.01 * bar);
  EXPECT_LT(state.wells[0].total.injected, 1e-2);
}

TEST(Wells, AnInjectorBelowReservoirPressureClosesUntilReopened) {
  Case model = box_case(5, 1, 1);
  make_compressible(model);
  WellSettings well = producer({4}, bar);
  well.limits.liquid = 0.1 / day;
  const Controls controls{{injector({0}, 50.0, 180 * bar), well}};
  add_periods(model, 1, 10.0, controls);
  std::vector<std::string> warnings;
  SimulationOptions options;
  options.monitor.on_warning = [&](std::string_view text) { warnings.emplace_back(text); };
  EXPECT_EQ(simulate(model, options).wells[0].total.injected, 0.0);
  EXPECT_EQ(warnings.size(), 1);
  add_periods(model, 5, 20.0, controls);
  EXPECT_EQ(simulate(model).wells[0].total.injected, 0.0);
  add_periods(model, 1, 20.0, controls);
  model.schedule.periods.back().restated = {{0, Restatement::status}};
  EXPECT_GT(simulate(model).wells[0].total.injected, 1.0);
}

TEST(Wells, AStoppedWellCrossflowsAndAShutOneDoesNot) {
  for (const WellStatus status : {WellStatus::stopped, WellStatus::shut}) {
    Case model = box_case(1, 1, 2);
    make_compressible(model);
    model.grid.faces.clear();
    model.grid.transmissibility.clear();
    model.initial_pressure[1] += 20.0 * bar;
    WellSettings well = producer({0, 1});
    well.status = status;
    add_periods(model, 2, 10.0, {{well}});
    const State state = simulate(model);
    EXPECT_NEAR(state.pressure[1] - state.pressure[0],
                status == WellStatus::shut ? 20.0 * bar : 0.0, 100.0);
    EXPECT_EQ(state.wells[0].total.produced.total(), 0.0);
  }
}

TEST(Wells, AGroupMeetsItsTargetAndReplacesItsVoidage) {
  Case model = five_spot(9, 2);
  Controls controls = *model.schedule.periods[0].controls;
  controls.wells[0].limits = {};
  controls.groups[0].production.oil = 5.0 / day;
  controls.groups[0].voidage_fraction = 1.0;
  model.schedule.periods.clear();
  add_periods(model, 4, 30.0, controls);
  const State state = simulate(model);
  double oil = 0.0;
  double voidage = 0.0;
  for (const WellState& well : state.wells) {
    oil += well.total.produced.oil;
    voidage += well.total.reservoir_produced;
  }
  EXPECT_NEAR(oil, 600.0, 0.5);
  EXPECT_NEAR(state.wells[0].total.reservoir_injected, voidage, 0.003 * voidage);
}

TEST(Wells, UptimeCountsOnceInTotalsAndTracers) {
  Case model = box_case(5, 1, 1);
  model.tracers.push_back({"A", {}});
  WellSettings well = injector({0}, 100.0);
  well.efficiency = 0.5;
  well.tracer_concentration = {1.0};
  add_periods(model, 1, 10.0, {{well, producer({4})}});
  const State state = simulate(model);
  EXPECT_NEAR(state.wells[0].rate.injected * day, 100.0, 1e-9);
  EXPECT_NEAR(state.wells[0].total.injected, 500.0, 1e-9);
  double tracer = state.wells[1].total.tracer_produced[0];
  for (Index cell = 0; cell < 5; ++cell)
    tracer += state.in_place[cell].water * state.tracer_concentration[0][cell];
  EXPECT_NEAR(tracer, 500.0, 1e-8);
}

TEST(Wells, AHighWaterCutClosesAWellNearItsLimit) {
  Case model = box_case(10, 1, 1);
  WellSettings well = producer({9});
  well.economic.most_water_cut = 0.8;
  well.economic.workover = EconomicLimits::Workover::well;
  add_periods(model, 3, 200.0, {{injector({0}, 5.0, 400 * bar), well}});
  const WellState coarse = simulate(model).wells[1];
  for (Period& period : model.schedule.periods) period.longest_step = 0.2 * day;
  const double oil = simulate(model).wells[1].total.produced.oil;
  EXPECT_EQ(coarse.status, WellStatus::shut);
  EXPECT_NEAR(coarse.total.produced.oil, oil, 0.02 * oil);
}

}  // namespace
}  // namespace porograph
