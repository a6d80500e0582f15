#include "report/page.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "report/cell_map.hpp"

namespace porograph::report {
namespace {

using testing::HasSubstr;
using testing::Not;

Grid box(Index nx, Index ny, Index nz) {
  Grid grid;
  grid.pore_volume.assign(nx * ny * nz, 1.0);
  std::vector<Index> box_index(grid.cell_count());
  std::iota(box_index.begin(), box_index.end(), 0);
  grid.layout = CartesianLayout{{nx, ny, nz}, box_index};
  return grid;
}

TEST(Page, TextCannotEndItsScriptElement) {
  Page page("</script><b>");
  page.add(Table{.header = {"<!--"}, .rows = {{"</script><i>"}, {"\xff not UTF-8"}}});
  EXPECT_THAT(page.html(), Not(HasSubstr("</script><b>")));
  EXPECT_THAT(page.html(), Not(HasSubstr("</script><i>")));
  EXPECT_THAT(page.html(), Not(HasSubstr("<!--")));
}

TEST(Page, NumbersThatAreNotFiniteAreGaps) {
  Page page("Gaps");
  page.add(Chart{.series = {{.x = {0, 1, 2}, .y = {0.5, NAN, INFINITY}}}});
  EXPECT_THAT(page.html(), HasSubstr(R"("y":[0.5,null,null])"));
}

TEST(Page, KeepsTheChartLibrarysLicence) {
  EXPECT_THAT(Page("Empty").html(), HasSubstr("Released under the MIT License"));
}

TEST(CellMap, AMillionCellsOfAnyShapeFitInAPage) {
  for (const Grid& grid : {box(60, 220, 85), box(1, 1, 1'000'000)}) {
    const std::vector<double> values(grid.cell_count(), 0.5);
    CellMap map(grid, 12);
    for (int date = 0; date < 12; ++date) map.add({"Saturation"}, std::to_string(date), values);
    Page page("Large");
    page.add(map);
    EXPECT_LT(page.html().size(), 4'000'000);
    EXPECT_GT(page.html().size(), 1'500'000);
  }
}

TEST(Wording, NumbersReadAsInASentence) {
  EXPECT_EQ(readable(505'432.0), "505,000");
  EXPECT_EQ(readable(-1'234'567.0), "-1,230,000");
  EXPECT_EQ(readable(999.7), "1,000");
  EXPECT_EQ(readable(0.012345), "0.0123");
  EXPECT_EQ(percent(0.4567), "46%");
  EXPECT_EQ(percent(0.0099), "0.99%");
}

TEST(Wording, DatesAreIso) {
  using namespace std::chrono;
  const sys_days start = 1967y / December / 31;
  EXPECT_EQ(iso_date(start, 86400.0), "1968-01-01");
  EXPECT_EQ(iso_date(start, 43201.0), "1967-12-31T12:00:01");
}

}  // namespace
}  // namespace porograph::report
