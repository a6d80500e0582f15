#include "learning/networks/transfer_order.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace porograph {
namespace {

std::vector<Index> counting(std::size_t size) {
  std::vector<Index> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Cells by y, x and depth; then wells, by their first cells.
std::vector<Index> places(const Grid& grid, const Graph& graph) {
  const Index cells = grid.cell_count();
  std::vector<Index> order = counting(graph.node_count()), place = order;
  std::stable_sort(order.begin(), order.begin() + cells, [&](Index a, Index b) {
    return std::tie(grid.position[a][1], grid.position[a][0], grid.depth[a]) <
           std::tie(grid.position[b][1], grid.position[b][0], grid.depth[b]);
  });
  for (Index at = 0; at < cells; ++at) place[order[at]] = at;

  std::vector<Index> first_cell(order.size(), cells);
  for (const Edge& edge : graph.edges()) {
    const auto [cell, well] = std::minmax(edge.from, edge.to);
    first_cell[well] = std::min(first_cell[well], place[cell]);
  }
  std::stable_sort(order.begin() + cells, order.end(),
                   [&](Index a, Index b) { return first_cell[a] < first_cell[b]; });
  for (Index at = cells; at < graph.node_count(); ++at) place[order[at]] = at;
  return place;
}

}  // namespace

StandardOrder::StandardOrder(const Grid& grid, const Graph& graph)
    : place_(places(grid, graph)), edge_(counting(graph.edge_count())) {
  const auto ends = [&](Index e) -> std::pair<Index, Index> {
    return std::minmax(place_[graph.edges()[e].from], place_[graph.edges()[e].to]);
  };
  std::ranges::stable_sort(edge_, {}, ends);
  std::vector<Edge> edges;
  edges.reserve(edge_.size());
  for (const Index e : edge_) edges.push_back({ends(e).first, ends(e).second});
  graph_ = std::make_shared<const Graph>(graph.node_count(), edges);
}

PressureSystem StandardOrder::correction_system(const PressureSystem& system,
                                                std::span<const double> base) const {
  std::vector<double> flux(edge_.size()), residual(place_.size());
  system.darcy(base, flux, residual);
  PressureSystem result(graph_);
  for (std::size_t e = 0; e < edge_.size(); ++e)
    result.conductance[e] = system.conductance[edge_[e]];
  for (std::size_t node = 0; node < place_.size(); ++node) {
    result.source[place_[node]] = residual[node];
    result.storage[place_[node]] = system.storage[node];
  }
  for (const Index node : system.fixed) result.fixed.push_back(place_[node]);
  std::ranges::sort(result.fixed);
  return result;
}

void StandardOrder::add(std::span<const double> correction, std::span<double> pressure) const {
  for (std::size_t node = 0; node < place_.size(); ++node)
    pressure[node] += correction[place_[node]];
}

}  // namespace porograph
