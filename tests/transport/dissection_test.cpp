#include "transport/dissection.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <numeric>

#include "support/cases.hpp"

namespace porograph {
namespace {

TEST(Dissection, PiecesThatRunAtOnceHaveNoNeighbourInCommon) {
  Grid grid = testing::box_case(30, 400, 35).grid;
  const Index cells = grid.cell_count();
  grid.layout = {{30, 400, 35}, std::vector<Index>(cells)};
  std::iota(grid.layout->box_index.begin(), grid.layout->box_index.end(), 0);
  Random random(1);
  const auto any_cell = [&] { return static_cast<Index>(random.below(cells - 1)); };
  for (int fault = 0; fault < 500; ++fault) {
    const Index cell = any_cell();
    grid.faces.push_back({cell, cell + 1 + static_cast<Index>(random.below(cells - 1 - cell))});
  }
  LargeVector<Edge> edges = grid.faces;
  for (Index perforation = 0; perforation < 60; ++perforation)
    edges.push_back({any_cell(), cells + perforation % 20});
  const Graph graph(cells + 21, edges);
  const Dissection dissection(graph, grid);
  ASSERT_EQ(dissection.end(), 8);

  const Adjacency adjacency(graph);
  std::vector<Index> size(dissection.end());
  Index clashes = 0;
  for (Index node = 0; node < graph.node_count(); ++node) {
    ++size[dissection.piece(node)];
    std::array<Index, 4> writer_at_depth{};
    const auto touched_by = [&](Index piece) {
      Index& writer = writer_at_depth[std::bit_width<unsigned>(piece)];
      clashes += Index{writer != 0 && writer != piece};
      writer = piece;
    };
    touched_by(dissection.piece(node));
    for (const auto& link : adjacency[node]) touched_by(dissection.piece(link.neighbour));
  }
  EXPECT_EQ(clashes, 0);
  for (Index slab = 4; slab < 8; ++slab) EXPECT_GT(size[slab], 0.24 * cells);
}

}  // namespace
}  // namespace porograph
