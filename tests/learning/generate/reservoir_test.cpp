#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/random.hpp"
#include "learning/generate/reservoir_file.hpp"
#include "learning/generate/rollout.hpp"
#include "learning/generate/suites.hpp"
#include "learning/generate/voronoi.hpp"
#include "learning/nn/mutations.hpp"

namespace porograph {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Le;

TEST(Voronoi, CellsTileTheSquareAndTheirFacesClose) {
  Random random(1);
  std::vector<Point> points(500);
  for (Point& point : points) point = {random.uniform(), random.uniform()};
  const VoronoiMesh mesh = voronoi_mesh(points);
  EXPECT_NEAR(std::accumulate(mesh.area.begin(), mesh.area.end(), 0.0), 1.0, 1e-12);
  // An inner cell is a fan of triangles, each half as high as the way to the neighbour.
  std::vector<double> fan(points.size());
  for (std::size_t e = 0; e < mesh.faces.size(); ++e) {
    const auto [a, b] = mesh.faces[e];
    const double way = std::hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]);
    for (const Index cell : {a, b}) fan[cell] += mesh.face_length[e] * way / 4.0;
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::abs(points[i][0] - 0.5) > 0.35 || std::abs(points[i][1] - 0.5) > 0.35) continue;
    EXPECT_NEAR(fan[i], mesh.area[i], 1e-12);
  }
}

TEST(Suites, MeshesHaveThePapersSizesAndBoundaries) {
  for (const auto& [cells, seeds] : {std::pair{148, 100},
                                     {173, 125},
                                     {314, 250},
                                     {588, 500},
                                     {858, 750},
                                     {1128, 1000},
                                     {2180, 2000},
                                     {4252, 4000}}) {
    const Grid grid = generate_reservoir(find_suite("id"), 1, cells).grid;
    EXPECT_EQ(grid.cell_count(), cells);
    const auto inside = [](std::array<float, 2> at) {
      return std::max(std::abs(at[0] - 250.0), std::abs(at[1] - 250.0)) < 249.999;
    };
    EXPECT_EQ(std::ranges::count_if(grid.position, inside), seeds);
  }
  EXPECT_THROW(generate_reservoir(find_suite("id"), 1, 10), InputError);
  EXPECT_THROW(find_suite("egg"), InputError);
}

TEST(Suites, RockAndControlsFollowThePaper) {
  const Reservoir reservoir = generate_reservoir(find_suite("combined"), 3);
  EXPECT_THAT(reservoir.grid.porosity, Each(AllOf(Ge(0.13F), Le(0.30F))));
  double mean = 0.0, square = 0.0;
  for (const double permeability : reservoir.grid.permeability) {
    mean += std::log(permeability / units::millidarcy) / 314.0;
    square += std::pow(std::log(permeability / units::millidarcy), 2.0) / 314.0;
  }
  EXPECT_THAT(std::exp(mean), AllOf(Ge(100.0), Le(220.0)));
  EXPECT_NEAR(std::sqrt(square - mean * mean), 1.25, 1e-5);
  EXPECT_EQ(reservoir.total_rate(0), reservoir.total_rate(12));
  EXPECT_EQ(reservoir.total_rate(13), reservoir.total_rate(26));
  EXPECT_GT(reservoir.total_rate(13), 2.0 * reservoir.total_rate(12));
  EXPECT_LT(reservoir.total_rate(27), 0.65 * reservoir.total_rate(26));
}

TEST(Rollout, EverySuiteConservesWaterWithoutClipping) {
  for (const Suite& suite : suites()) {
    for (const int cells : {fewest_generated_cells, 700}) {
      const Reservoir reservoir = generate_reservoir(suite, 2, cells);
      const Trajectory reference = reference_rollout(reservoir);
      EXPECT_LT(reference.water_balance, 1e-12) << suite.name;
      EXPECT_EQ(reference.clipped, 0.0) << suite.name;
      EXPECT_GT(std::ranges::max(reference.final_saturation), 0.3) << suite.name;
      const Snapshot& last = reference.steps.back();
      EXPECT_LT(last.system.continuity_defect(last.flux), 1e-13);
      EXPECT_LT(last.system.relative_residual(last.pressure), 1e-10);
      EXPECT_NEAR(last.production.total() / reservoir.total_rate(39), 1.0, 1e-12);
    }
  }
}

TEST(Rollout, AWildFluxIsClippedAndEndsSoon) {
  const Reservoir reservoir = generate_reservoir(find_suite("id"), 2);
  const Trajectory wild = unbalanced_rollout(reservoir, [](int, const PressureStep& step) {
    return std::vector<double>(step.system.edge_count(), 1e12);
  });
  EXPECT_GT(wild.clipped, 1.0);
  EXPECT_THAT(wild.final_saturation, Each(AllOf(Ge(0.15), Le(0.85))));
}

TEST(Reservoir, BecomesACaseWithTheSameControls) {
  const Reservoir reservoir = generate_reservoir(find_suite("multiwell-rapid"), 2);
  const Case model = to_case(reservoir, "toy");
  ASSERT_EQ(model.schedule.periods.size(), 40);
  EXPECT_EQ(model.schedule.periods.back().end, 50.0 * units::day);
  for (int step = 0; step < 40; ++step) {
    for (std::size_t i = 0; i < 6; ++i) {
      const WellSettings& well = model.schedule.periods[step].controls->wells[i];
      EXPECT_EQ(well.status == WellStatus::open, reservoir.controls[step][i] > 0.0);
      EXPECT_EQ(well.limits.water, i < 3 ? reservoir.controls[step][i] : unlimited);
      EXPECT_EQ(well.completions.size(), reservoir.wells[i].cells.size());
    }
  }
}

TEST(ReservoirFile, GivesBackTheSameRollout) {
  const Reservoir reservoir = generate_reservoir(find_suite("multiwell"), ~0ULL);
  const std::string bytes = to_tensors(reservoir).bytes();
  const Reservoir copy = reservoir_from(nn::TensorFile::parse(bytes, "x"));
  EXPECT_EQ(to_tensors(copy).bytes(), bytes);
  EXPECT_EQ(reference_rollout(copy).final_saturation,
            reference_rollout(reservoir).final_saturation);
}

TEST(ReservoirFile, SurvivesMutations) {
  Suite suite = find_suite("multiwell");
  suite.steps = 2;
  const std::string bytes =
      to_tensors(generate_reservoir(suite, 1, fewest_generated_cells)).bytes();
  testing::expect_survives_mutations(bytes, 3000, [](const std::string& damaged) {
    const Reservoir reservoir = reservoir_from(nn::TensorFile::parse(damaged, "x"));
    EXPECT_EQ(to_case(reservoir, "x").schedule.periods.size(), reservoir.controls.size());
    EXPECT_THAT(reference_rollout(reservoir).final_saturation, Each(AllOf(Ge(0.15), Le(0.85))));
  });
}

}  // namespace
}  // namespace porograph
