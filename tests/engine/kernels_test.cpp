// The vector kernels against the scalar equations of physics/, on a state in the middle of a flood.
#include <gtest/gtest.h>

#include <cmath>

#include "engine/simulation.hpp"
#include "support/cases.hpp"

namespace porograph {
namespace {

using units::day;

struct Kernels : ::testing::TestWithParam<bool> {
  static Case make_case(bool scaled) {
    Case model = testing::eventful_case();
    model.aquifers.clear();
    SaturationFunctions& functions = model.saturation_functions;
    const EndPoints table = end_points(functions.tables[0]);
    Random random(4);
    for (Index cell = 0; cell < model.grid.cell_count() && scaled; ++cell) {
      EndPoints own = table;
      own.critical += random.uniform(0.0, 0.1);
      own.residual_oil += random.uniform(-0.1, 0.1);
      own.water_peak *= random.uniform(0.5, 1.0);
      own.capillary_peak *= random.uniform(0.5, 2.0);
      functions.scaling.push_back(scaling_of(own, table, true));
    }
    return model;
  }

  Kernels() {
    simulation.advance();
    simulation.advance();
  }

  std::shared_ptr<const Case> shared = std::make_shared<const Case>(make_case(GetParam()));
  const Case& model = *shared;
  Simulation simulation{shared};
  const State& state = simulation.state();
};

TEST_P(Kernels, EvaluateTheCurves) {
  const SaturationCurves curves(model.saturation_functions, model.grid.cell_count());
  Random random(2);
  for (Index first = 0; first + lane_count <= model.grid.cell_count(); first += lane_count) {
    const Lanes saturation = gather([&](int) { return static_cast<float>(random.uniform()); });
    const SaturationLanes lanes = curves.at(first + Mask{0, 1, 2, 3, 4, 5, 6, 7}, saturation);
    for (int lane = 0; lane < lane_count; ++lane) {
      const auto [value, slope] =
          curves_at<double>(model.saturation_functions, first + lane, saturation[lane]);
      EXPECT_NEAR(lanes.permeability.water[lane], value.permeability.water, 1e-6);
      EXPECT_NEAR(lanes.permeability.oil[lane], value.permeability.oil, 1e-6);
      EXPECT_NEAR(lanes.capillary_pressure[lane], value.capillary_pressure, 0.1);
      EXPECT_NEAR(lanes.permeability_slope.water[lane], slope.permeability.water, 1e-5);
      EXPECT_NEAR(curves.at(first + lane, saturation[lane])[2], value.permeability.oil, 1e-6);
    }
  }
}

TEST_P(Kernels, AssembleThePressureEquation) {
  const Grid& grid = model.grid;
  constexpr double duration = 5.0 * day;
  const std::vector<float> saturation(state.saturation.begin(), state.saturation.end());
  const CellFlows cells{model, state.pressure, saturation};
  PressureSystem system(std::make_shared<Graph>(grid.cell_count(), grid.faces));
  Assembly assembly(model);
  assembly.evaluate(state.pressure);
  assembly.assemble(cells, state.flux, state.in_place, {}, duration, system);

  std::vector<double> source(grid.cell_count());
  for (Index face = 0; face < system.edge_count(); ++face) {
    const auto [a, b] = grid.faces[face];
    const double drop = state.pressure[a] - state.pressure[b];
    const double fall = fall_between(model.gravity, grid.depth[b] - grid.depth[a]);
    const TotalFlow flow = total_flow(grid.transmissibility[face], drop, fall, cells[a], cells[b]);
    EXPECT_NEAR(system.conductance[face], flow.conductance, 1e-5 * flow.conductance);
    EXPECT_NEAR(system.drive[face], flow.drive, 0.5);
    EXPECT_NEAR(assembly.buoyancy()[face], flow.buoyancy, 1e-5 * std::abs(flow.buoyancy));
    source[state.flux[face] > 0.0F ? b : a] += state.flux[face] * flow.swelling;

    // The two phases' own Darcy fluxes add up to it.
    const auto [water, oil] = phase_flows(drop, fall, cells[a], cells[b]);
    const double sum = water.mobility * (drop + water.drive) + oil.mobility * (drop + oil.drive);
    EXPECT_NEAR(grid.transmissibility[face] * sum, flow.conductance * (drop + flow.drive), 1e-15);
  }
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    const auto room_left = [&](double pressure) {
      return pore_volume(model, cell, pressure) -
             (state.in_place[cell] / shrinkage_at(model.pvt_of(cell), pressure)).total();
    };
    const double pressure = state.pressure[cell];
    const double storage =
        (room_left(pressure + 10.0) - room_left(pressure - 10.0)) / 20.0 / duration;
    EXPECT_NEAR(system.storage[cell], storage, 1e-5 * storage);
    EXPECT_NEAR(system.source[cell], source[cell] - room_left(pressure) / duration, 1e-9);
  }
}

TEST_P(Kernels, SplitEachFluxAtTheNewSaturations) {
  const Grid& grid = model.grid;
  Workspace workspace(model);
  State out;
  ASSERT_TRUE(
      step(model, simulation.controls(), state, day, out, workspace, Settings::strict()).completed);
  const std::vector<Phases> rates = workspace.face_rates();
  double gap = 0.0, size = 0.0;
  for (std::size_t face = 0; face < grid.faces.size(); ++face) {
    const auto [from, to] = grid.faces[face];
    const CellFlow a = cell_flow(model, from, out.pressure[from], out.saturation[from]);
    const CellFlow b = cell_flow(model, to, out.pressure[to], out.saturation[to]);
    const auto [water, oil] =
        phase_flows(0.0, fall_between(model.gravity, grid.depth[to] - grid.depth[from]), a, b);
    const SplitFlux split =
        split_flux<double>(out.flux[face], grid.transmissibility[face] * (water.drive - oil.drive),
                           a.mobility, b.mobility);
    const Phases expected = split.value * split.from_a.choose(a.shrinkage, b.shrinkage);
    gap += std::abs(rates[face].water - expected.water) + std::abs(rates[face].oil - expected.oil);
    size += std::abs(expected.water) + std::abs(expected.oil);
  }
  EXPECT_LT(gap, 2e-4 * size);
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutScaling, Kernels, ::testing::Bool());

}  // namespace
}  // namespace porograph
