#include <gtest/gtest.h>

#include <Eigen/Core>
#include <numbers>
#include <unsupported/Eigen/AutoDiff>

#include "physics/initial_state.hpp"
#include "physics/residual.hpp"
#include "support/cases.hpp"

namespace porograph {
namespace {

using units::bar;
using units::day;

/// Two cells side by side, with a producer in the second.
struct TwoCells : ::testing::Test {
  TwoCells() {
    model.initial_saturation = {0.5, 0.0};
    before = after = initial_state(model);
    after.pressure = {203.0 * bar, 201.0 * bar};
    WellState& well = after.wells.emplace_back();
    well.control = WellControl::pressure;
    well.pressure = 200.0 * bar;
    well.completions.push_back({{1, 1e-11}, false, 0.0, well.pressure, 0.0, {}});
  }

  Case model = testing::box_case(2, 1, 1);
  Controls controls{{testing::producer({1}, 199.0 * bar)}};
  State before, after;
};

TEST_F(TwoCells, HaveTheResidualOfAHandCalculation) {
  const Residual found = residual(model, controls, before, after, day);
  const double darcy = day * 100.0 * units::millidarcy * 10.0 * 2.0 * bar;
  const Phases moved = darcy * Phases{0.25 / 1e-3, 0.25 / 5e-3};
  EXPECT_NEAR(found.cells[0].water, moved.water, 1e-9);
  EXPECT_NEAR(found.cells[0].oil, moved.oil, 1e-9);
  EXPECT_NEAR(found.cells[1].water, -moved.water, 1e-9);
  EXPECT_NEAR(found.cells[1].oil, day * 1e-11 / 5e-3 * bar - moved.oil, 1e-9);
  EXPECT_DOUBLE_EQ(found.wells[0], bar);

  after.wells[0].control = WellControl::oil;
  controls.wells[0].limits.oil = 1e-4;
  EXPECT_NEAR(residual(model, controls, before, after, day).wells[0], 1e-11 / 5e-3 * bar - 1e-4,
              1e-15);
}

TEST(Residual, GivesItsDerivativesToDualNumbers) {
  using Dual = Eigen::AutoDiffScalar<Eigen::Matrix<double, 1, 1>>;
  const Case model = testing::eventful_case();
  const Controls& controls = *model.schedule.periods[0].controls;
  const State before = initial_state(model);
  State after = before;
  Random random(3);
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) {
    after.pressure[cell] += random.uniform(-5.0, 5.0) * bar;
    after.saturation[cell] = random.uniform(0.1, 0.9);
  }
  for (const WellSettings& settings : controls.wells) {
    WellState& well = after.wells.emplace_back();
    well.control = settings.injector ? WellControl::water : WellControl::pressure;
    well.pressure = (settings.injector ? 202.0 : 195.0) * bar;
    for (const Completion& completion : settings.completions)
      well.completions.push_back({completion, false, 0.0, well.pressure, 0.0, {}});
  }

  // Along one random direction in all the unknowns.
  constexpr double nudge = 1e-7;
  Unknowns<Dual> dual(after);
  Unknowns<double> up(after), down(after);
  const auto seed = [&](auto& duals, auto& above, auto& below, double scale) {
    for (std::size_t at = 0; at < duals.size(); ++at) {
      const double slope = duals[at].derivatives()[0] = scale * random.normal();
      above[at] += nudge * slope;
      below[at] -= nudge * slope;
    }
  };
  seed(dual.pressure, up.pressure, down.pressure, bar);
  seed(dual.saturation, up.saturation, down.saturation, 0.1);
  seed(dual.well_pressure, up.well_pressure, down.well_pressure, bar);
  const Residual exact = residual(model, controls, before, after, dual, day);
  const Residual above = residual(model, controls, before, after, up, day);
  const Residual below = residual(model, controls, before, after, down, day);
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) {
    const Phases slope = 0.5 / nudge * (above.cells[cell] - below.cells[cell]);
    EXPECT_NEAR(exact.cells[cell].water.derivatives()[0], slope.water, 1e-3);
    EXPECT_NEAR(exact.cells[cell].oil.derivatives()[0], slope.oil, 1e-3);
  }
  EXPECT_NEAR(exact.wells[0].derivatives()[0], 0.5 / nudge * (above.wells[0] - below.wells[0]),
              1e-9);
}

TEST(ConnectionFactor, IsPeacemansInASquareCell) {
  // The equivalent radius is 0.198 of the side.
  EXPECT_NEAR(connection_factor({10.0, 10.0, 4.0}, {1.0, 1.0, 0.1}, 2, 0.2, 1.5),
              2.0 * std::numbers::pi * 4.0 / (std::log(19.8) + 1.5), 1e-3);
}

TEST(SplitFlux, LetsOilRiseAgainstWaterWhenNothingFlowsInAll) {
  const SplitFlux split = split_flux(0.0, 1.0, Phases{3.0, 0.0}, Phases{0.0, 6.0});
  EXPECT_DOUBLE_EQ(split.value.water, 2.0);
  EXPECT_DOUBLE_EQ(split.value.oil, -2.0);
}

TEST(Tables, PutTheOilsCurveAtTheSaturationsOfBoth) {
  const std::vector<double> oil_saturation{0.3, 0.5, 0.8}, oil{0.0, 0.2, 1.0};
  const SaturationTable table(
      with_oil_curve({{0.2, {{0.0, 0.0}, 8.0}}, {1.0, {{1.0, 0.0}, 0.0}}}, oil_saturation, oil));
  EXPECT_EQ(table.rows().size(), 4);
  EXPECT_NEAR(curves_at(table, 0.6).value.permeability.oil, 0.1, 1e-12);
  EXPECT_NEAR(curves_at(table, 0.6).value.capillary_pressure, 4.0, 1e-12);
  EXPECT_NEAR(end_points(table).residual_oil, 0.3, 1e-12);
}

}  // namespace
}  // namespace porograph
