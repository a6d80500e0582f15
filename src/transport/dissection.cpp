#include "transport/dissection.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace porograph {
namespace {

/// The least that a slab holds, in cells and in planes of them.
constexpr Index fewest_cells = 100'000;
constexpr Index fewest_planes = 24;
constexpr Index most_slabs = 64;

/// For each cell, its plane across the grid's longest axis. An unstructured mesh is cut into runs
/// of its own numbering instead, each about a plane long if the mesh is square.
std::vector<Index> planes(const Grid& grid) {
  std::vector<Index> plane(grid.cell_count());
  const auto run = static_cast<Index>(std::sqrt(grid.cell_count()));
  const auto axis =
      grid.layout ? std::ranges::max_element(grid.layout->size) - grid.layout->size.begin() : 0;
  parallel_each(grid.cell_count(), [&](Index cell) {
    plane[cell] = grid.layout ? grid.layout->ijk(cell)[axis] : cell / run;
  });
  return plane;
}

}  // namespace

Dissection::Dissection(const Graph& graph, const Grid& grid) : piece_(graph.node_count()) {
  const std::vector<Index> plane = planes(grid);
  std::vector<std::int64_t> cells_before(std::ranges::max(plane) + 2);
  for (const Index at : plane) ++cells_before[at + 1];
  std::partial_sum(cells_before.begin(), cells_before.end(), cells_before.begin());
  const auto plane_count = static_cast<Index>(cells_before.size()) - 1;
  slabs_ = static_cast<Index>(std::bit_floor<unsigned>(std::clamp(
      std::min(grid.cell_count() / fewest_cells, plane_count / fewest_planes), 1, most_slabs)));

  std::vector<std::uint8_t> slab(graph.node_count());
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    slab[cell] = cells_before[plane[cell]] * slabs_ / grid.cell_count();
  }
  for (const auto [cell, junction] : graph.edges().subspan(grid.faces.size())) {
    slab[junction] = slab[cell];
  }
  // The highest bit in which a neighbour's slab differs names the first cut that a node touches.
  for (const auto [from, to] : graph.edges()) {
    if (slab[from] == slab[to]) continue;
    piece_[from] |= slab[from] ^ slab[to];
    piece_[to] |= slab[from] ^ slab[to];
  }
  for (std::size_t node = 0; node < piece_.size(); ++node) {
    piece_[node] = (slabs_ + slab[node]) >> std::bit_width(piece_[node]);
  }
}

void Dissection::for_pieces(FunctionRef<void(Index)> task) const {
  for (Index first = 1; first < end(); first *= 2) {
    parallel_for(first, [&](std::size_t at) { task(first + static_cast<Index>(at)); });
  }
}

}  // namespace porograph
