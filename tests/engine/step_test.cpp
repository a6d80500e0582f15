#include "engine/step.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "engine/simulation.hpp"
#include "physics/initial_state.hpp"
#include "physics/residual.hpp"
#include "support/cases.hpp"

namespace porograph {
namespace {

using testing::eventful_case;
using testing::five_spot;
using units::bar;
using units::day;

bool same_bits(const State& a, const State& b) {
  const auto totals = [](const State& state) {
    std::vector<double> values;
    for (const WellState& well : state.wells)
      values.insert(values.end(), {well.total.produced.oil, well.total.injected, well.pressure});
    return values;
  };
  return a.pressure == b.pressure && a.in_place == b.in_place && a.saturation == b.saturation &&
         a.tracer_concentration == b.tracer_concentration && totals(a) == totals(b);
}

TEST(Step, GivesTheSameBitsInANewWorkspace) {
  const auto model = std::make_shared<const Case>(eventful_case());
  for (const double tolerance : {1e-2, 1e-6}) {
    SimulationOptions options{{.tolerance = tolerance}};
    Workspace stale(*model);
    int count = 0;
    options.on_step = [&](const KeptStep& kept) {
      const auto again = [&](Workspace& workspace) {
        State out;
        step(*model, *kept.after.controls, kept.before, kept.after.last_step, out, workspace,
             options.settings);
        return same_bits(out, kept.after);
      };
      Workspace fresh(*model);
      EXPECT_TRUE(again(fresh)) << "step " << count;
      if (++count % 3 == 0) {
        EXPECT_TRUE(again(stale)) << "step " << count;
      }
    };
    Simulation simulation(model, options);
    while (!simulation.finished()) simulation.advance();
    EXPECT_GT(count, 20);
  }
}

TEST(Step, TakesUpAStateThatWasChangedByHand) {
  const Case model = five_spot(7, 2);
  const Controls& controls = *model.schedule.periods[0].controls;
  Workspace used(model), fresh(model);
  State first, from_used, from_fresh;
  ASSERT_TRUE(step(model, controls, initial_state(model), day, first, used).completed);
  first.pressure[20] += 5.0 * bar;
  step(model, controls, first, day, from_used, used);
  step(model, controls, first, day, from_fresh, fresh);
  EXPECT_TRUE(same_bits(from_used, from_fresh));
}

TEST(Step, ReportsALoopThatGaveUp) {
  const Case model = five_spot(7, 2);
  const Controls& controls = *model.schedule.periods[0].controls;
  Workspace workspace(model);
  State out;
  const auto report = [&](const Settings& settings) {
    return step(model, controls, initial_state(model), 30.0 * day, out, workspace, settings);
  };
  const StepReport whole = report({});
  EXPECT_TRUE(whole.completed && whole.linearised && whole.transported && whole.targets_met);
  EXPECT_FALSE(report({.most_linearisations = 1}).linearised);
  const StepReport cut = report({.most_sweeps = 0});
  EXPECT_FALSE(cut.transported || cut.completed);
}

TEST(Listeners, SeeWholeStates) {
  const auto model = std::make_shared<const Case>(eventful_case());
  const auto water = [](const State& state) {
    double sum = state.field_total().produced.water - state.field_total().injected;
    for (const Phases& held : state.in_place) sum += held.water;
    return sum - state.aquifers[0].total;
  };
  double time = 0.0;
  SimulationOptions options;
  options.on_step = [&](const KeptStep& kept) {
    EXPECT_EQ(kept.before.time, time);
    time = kept.after.time;
    EXPECT_NEAR(time - kept.before.time, kept.after.last_step, 1e-6);
    EXPECT_NEAR(water(kept.after), water(kept.before), 1e-7);
    EXPECT_EQ(kept.flow.problem.previous_pressure[5], kept.before.pressure[5]);
    EXPECT_EQ(kept.flow.solution.pressure[5], kept.after.pressure[5]);
  };
  Simulation simulation(model, options);
  EXPECT_THAT(simulation.face_rates(), ::testing::Each(Phases{}));
  while (!simulation.finished()) simulation.advance();
  EXPECT_EQ(time, model->schedule.periods.back().end);
}

TEST(Probe, LeavesTheRunAsItWas) {
  const auto model = std::make_shared<const Case>(eventful_case());
  Simulation probed(model), plain(model);
  while (!plain.finished()) {
    probed.probe(30.0 * day);
    probed.advance();
    plain.advance();
  }
  EXPECT_TRUE(same_bits(probed.state(), plain.state()));
}

/// What the cells' equations miss in the last step of a flood, over what flowed in it.
double last_residual(double step_scale) {
  const auto model = std::make_shared<const Case>(eventful_case());
  SimulationOptions options{Settings::strict()};
  options.settings.step_scale = step_scale;
  double found = 0.0;
  options.on_step = [&](const KeptStep& kept) {
    const State& after = kept.after;
    if (after.time != model->schedule.periods[1].end) return;
    const Residual missed = residual(*model, *after.controls, kept.before, after, after.last_step);
    for (const Phases& cell : missed.cells) found += std::abs(cell.water) + std::abs(cell.oil);
    found /= after.field_total().injected - kept.before.field_total().injected;
    for (std::size_t well = 0; well < missed.wells.size(); ++well) {
      const bool on_pressure = after.wells[well].control == WellControl::pressure;
      EXPECT_NEAR(missed.wells[well], 0.0, on_pressure ? 0.0 : 0.5 / day) << well;
    }
  };
  Simulation simulation(model, options);
  while (simulation.period() < 2) simulation.advance();
  return found;
}

TEST(Step, ConvergesToTheFullyImplicitEquations) {
  const double coarse = last_residual(1.0);
  const double fine = last_residual(0.1);
  EXPECT_LT(fine, 0.003);
  EXPECT_LT(fine, 0.3 * coarse);
}

TEST(Settings, StrictOnesMakeFiniteDifferencesSteady) {
  const auto oil = [](double change) {
    Case model = five_spot(13, 3);
    Controls controls = *model.schedule.periods[0].controls;
    controls.wells[0].limits.water *= 1.0 + change;
    model.schedule.periods.clear();
    testing::add_periods(model, 6, 30.0, controls);
    Simulation simulation(std::make_shared<const Case>(model), {Settings::strict()});
    while (!simulation.finished()) simulation.advance();
    return simulation.state().field_total().produced.oil;
  };
  const auto slope = [&](double change) { return (oil(change) - oil(-change)) / (2.0 * change); };
  const double coarse = slope(3e-3);
  EXPECT_NEAR(slope(1e-4), coarse, 0.005 * coarse);
}

}  // namespace
}  // namespace porograph
