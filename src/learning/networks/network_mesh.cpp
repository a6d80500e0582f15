#include "learning/networks/network_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "core/error.hpp"
#include "core/random.hpp"
#include "learning/nn/operations.hpp"
#include "numerics/graph/aggregation.hpp"

namespace porograph {
namespace {

using Position = std::array<float, 3>;

constexpr int pairing_rounds = 3;
constexpr int kmeans_sweeps = 20;

std::vector<Position> scaled_positions(const Grid& grid) {
  std::array<double, 3> low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  const auto coordinate = [&](Index cell, int axis) {
    if (axis == 2) return grid.depth[cell];
    return grid.position.empty() ? 0.0 : grid.position[cell][axis];
  };
  double extent = 1e-9;
  for (int axis = 0; axis < 3; ++axis) {
    for (Index cell = 0; cell < grid.cell_count(); ++cell) {
      low[axis] = std::min(low[axis], coordinate(cell, axis));
      high[axis] = std::max(high[axis], coordinate(cell, axis));
    }
    extent = std::max(extent, high[axis] - low[axis]);
  }
  std::vector<Position> positions(grid.cell_count());
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    for (int axis = 0; axis < 3; ++axis) {
      positions[cell][axis] =
          static_cast<float>((2.0 * coordinate(cell, axis) - low[axis] - high[axis]) / extent);
    }
  }
  return positions;
}

std::vector<Position> centres(std::span<const Position> positions, const nn::SparseRows& pool) {
  std::vector<Position> result(pool.rows());
  for (Index group = 0; group < pool.rows(); ++group) {
    for (Index k = pool.first[group]; k < pool.first[group + 1]; ++k) {
      const auto [cell, weight] = pool.entries[k];
      for (int axis = 0; axis < 3; ++axis) result[group][axis] += weight * positions[cell][axis];
    }
  }
  return result;
}

float distance(const Position& a, const Position& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

LargeVector<Index> shuffled_cells(Index count) {
  LargeVector<Index> cells(count);
  std::iota(cells.begin(), cells.end(), 0);
  Random random(0);
  for (Index i = count; i > 1; --i) std::swap(cells[i - 1], cells[random.below(i)]);
  return cells;
}

/// Lloyd's method. A cell weighs only its neighbours' groups, which keeps a sweep linear in time.
LargeVector<Index> kmeans(const Graph& graph, std::span<const Position> positions, Index count) {
  std::vector<double> length;
  for (const auto [from, to] : graph.edges())
    length.push_back(distance(positions[from], positions[to]));
  const LargeVector<Index> order = shuffled_cells(graph.node_count());
  LargeVector<Index> group = ShortestPaths(graph, length, std::span(order).first(count)).nearest;
  for (int sweep = 0; sweep < kmeans_sweeps; ++sweep) {
    const auto centre = centres(positions, nn::SparseRows::segment_mean(group, count));
    const auto consider = [&](Index cell, Index other) {
      if (other != group[cell] && distance(positions[cell], centre[other]) <
                                      distance(positions[cell], centre[group[cell]])) {
        group[cell] = other;
      }
    };
    for (const auto [from, to] : graph.edges()) {
      consider(from, group[to]);
      consider(to, group[from]);
    }
  }
  return group;
}

Coarsening gather_cells(const NetworkMesh& mesh, const Grid& grid, Grouping grouping) {
  Coarsening paired =
      aggregate(grid.cell_count(), grid.faces, grid.transmissibility, pairing_rounds);
  const Index count = paired.group_count;
  if (grouping == Grouping::transmissibility || count == 0) return paired;
  if (grouping == Grouping::kmeans) {
    return coarsen(grid.faces, kmeans(mesh.fine.graph, mesh.position, count), count);
  }
  LargeVector<Index> group = shuffled_cells(grid.cell_count());
  for (Index& place : group) place %= count;
  return coarsen(grid.faces, std::move(group), count);
}

}  // namespace

Grouping find_grouping(std::string_view name) {
  const auto* found = std::ranges::find(grouping_names, name);
  if (found != grouping_names.end()) return static_cast<Grouping>(found - grouping_names.begin());
  throw InputError(
      fmt::format("the grouping is \"{}\"; expected transmissibility, kmeans or random", name));
}

float log_ratio(double value, double typical) {
  return std::log(std::clamp(static_cast<float>(value / typical), 1e-3F, 1e3F));
}

ShortestPaths::ShortestPaths(const Graph& graph, std::span<const double> length,
                             std::span<const Index> sources)
    : distance(graph.node_count(), HUGE_VAL), nearest(graph.node_count(), no_index) {
  using Visit = std::pair<double, Index>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> queue;
  const auto reach = [&](Index node, double at, Index source) {
    if (at >= distance[node]) return;
    distance[node] = at;
    nearest[node] = source;
    queue.emplace(at, node);
  };
  for (Index source = 0; source < std::ssize(sources); ++source)
    reach(sources[source], 0.0, source);
  const Adjacency adjacency(graph);
  while (!queue.empty()) {
    const auto [at, node] = queue.top();
    queue.pop();
    if (at > distance[node]) continue;
    for (const auto [neighbour, edge] : adjacency[node]) {
      reach(neighbour, at + length[edge], nearest[node]);
    }
  }
}

NetworkMesh::Level::Level(Index node_count, std::span<const Edge> edges)
    : graph(node_count, edges, nn::exchange_range), inverse_degree(node_count, 1) {
  for (const auto [from, to] : graph.edges()) {
    ++inverse_degree(from);
    ++inverse_degree(to);
  }
  for (Index node = 0; node < node_count; ++node) {
    inverse_degree(node) = 1.0F / std::max(inverse_degree(node), 1.0F);
  }
}

NetworkMesh::NetworkMesh(const Grid& grid, Grouping grouping)
    : position(scaled_positions(grid)), fine(grid.cell_count(), grid.faces) {
  double logarithms = 0.0;
  for (const double transmissibility : grid.transmissibility) {
    logarithms += std::log(transmissibility) / static_cast<double>(grid.faces.size());
  }
  typical_transmissibility = std::exp(logarithms);

  const Coarsening groups = gather_cells(*this, grid, grouping);
  coarse = Level(groups.group_count, groups.edges);
  pool = nn::SparseRows::segment_mean(groups.group, groups.group_count);
  spread = nn::SparseRows::gather(groups.group);
  const std::vector<Position> centre = centres(position, pool);
  const LargeVector<double> transmissibility = groups.sum_over_edges(grid.transmissibility);
  coarse_edges = nn::Matrix(coarse.graph.edge_count(), 3);
  for (Index e = 0; e < coarse_edges.rows(); ++e) {
    const auto [from, to] = groups.edges[e];
    for (const int axis : {0, 1})
      coarse_edges(e, axis) = 2.0F * (centre[to][axis] - centre[from][axis]);
    coarse_edges(e, 2) = log_ratio(transmissibility[e], typical_transmissibility);
  }
}

}  // namespace porograph
