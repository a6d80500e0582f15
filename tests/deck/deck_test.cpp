#include "deck/deck.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "deck/corner_points.hpp"

namespace porograph {
namespace {

/// A column of ten 10 m cells, with Pc = 2 (1 - Sw) bar and a contact 80 m down.
constexpr std::string_view column = R"(RUNSPEC
DIMENS
 1 1 10 /
OIL
WATER
GRID
EQUALS
 DX 20 /
 DY 20 /
 DZ 10 /
 PORO 0.25 /
 PERMX 100 /
 PERMY 100 /
 PERMZ 10 /
 TOPS 1000 4* 1 1 /
/
PROPS
PVTW
 200 1 0 0.5 0 /
PVCDO
 200 1 0 2 0 /
DENSITY
 800 1000 /
SWOF
 0 0 1 2
 1 1 0 0 /
SOLUTION
EQUIL
 1000 200 1080 0 4* 0 /
SUMMARY
WOPR
 P /
SCHEDULE
WELSPECS
 P G 1 1 1* OIL /
/
COMPDAT
 P 2* 1 2 OPEN 2* 0.2 /
/
WCONPROD
 P OPEN BHP 5* 190 /
/
TSTEP
 2*10 /
)";

Deck read_text(std::string_view text) {
  const StagedFolder folder(testing::TempDir());
  folder.write("CASE.DATA", text);
  return read_deck(folder.path() / "CASE.DATA", Unsupported::single_phase);
}

TEST(Deck, ATransitionZoneFollowsTheCapillaryCurve) {
  const Deck deck = read_text(column);
  for (Index cell = 0; cell < 8; ++cell) {
    const double depth = 5.0 + 10.0 * cell;
    const double capillary_pressure = 200.0 * units::gravity * (80.0 - depth);
    EXPECT_NEAR(deck.model->initial_saturation[cell], 1.0 - capillary_pressure / 2e5, 1e-9);
    EXPECT_NEAR(deck.model->initial_pressure[cell], 2e7 + 800.0 * units::gravity * depth, 1e-3);
  }
  EXPECT_EQ(deck.model->initial_saturation[9], 1.0);
  EXPECT_NEAR(deck.model->initial_pressure[9], 2e7 + units::gravity * (800 * 80 + 1000 * 15), 1e-3);
}

TEST(Deck, DamagedTextIsReadOrRefused) {
  constexpr std::string_view strays = "/*'-0159 \n\rX.";
  Random random(1);
  int refused = 0;
  constexpr int trials = 300;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text(column);
    text[random.below(text.size())] = strays[random.below(strays.size())];
    if (trial % 5 == 0) text.resize(random.below(text.size()));
    try {
      EXPECT_GT(read_text(text).model->grid.cell_count(), 0);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, trials);
}

TEST(CornerPoints, AScissorFaultSharesPartOfAFace) {
  std::vector<double> pillars;
  for (const double y : {0.0, 1.0}) {
    for (const double x : {0.0, 1.0, 2.0}) pillars.insert(pillars.end(), {x, y, 0.0, x, y, 1.0});
  }
  // The second cell tilts from 1 above the first to 1 below, and so meets half of its side.
  const std::vector<double> depths{0, 0, -1, -1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 2, 2};
  const deck::CornerPoints grid({2, 1, 1}, pillars, depths);
  double area = 0.0;
  grid.overlaps({0, 0, 0}, 0, [&](deck::Ijk, deck::Point shared) { area += std::abs(shared.x); });
  EXPECT_DOUBLE_EQ(area, 0.5);
  EXPECT_DOUBLE_EQ(grid.cell({1, 0, 0}).volume(), 1.0);
}

TEST(Deck, ThreadsThatReadAtOnceGetTheSameDates) {
  const auto read = [] { return read_deck(POROGRAPH_SOURCE_DIR "/examples/demo/DEMO.DATA").model; };
  const auto alone = read();
  parallel_for(24, [&](std::size_t) {
    const auto model = read();
    EXPECT_TRUE(model->start == alone->start);
    EXPECT_TRUE(std::ranges::equal(model->schedule.periods, alone->schedule.periods, {},
                                   &Period::end, &Period::end));
  });
}

}  // namespace
}  // namespace porograph
