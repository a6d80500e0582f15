#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "learning/nn/matrix.hpp"
#include "model/case.hpp"
#include "numerics/graph/graph.hpp"

namespace porograph {

/// How cells are gathered into the coarse graph (the paper's 3.5). All give as many groups.
enum class Grouping { transmissibility, kmeans, random };
inline constexpr std::array<std::string_view, 3> grouping_names{"transmissibility", "kmeans",
                                                                "random"};
/// Throws InputError, listing the names, if there is none such.
Grouping find_grouping(std::string_view name);

/// The part of the network's input that depends only on the grid.
struct NetworkMesh {
  struct Level {
    Level(Index node_count, std::span<const Edge> edges);
    Graph graph;
    nn::Matrix inverse_degree;
  };

  NetworkMesh(const Grid& grid, Grouping grouping);

  std::vector<std::array<float, 3>> position;  ///< Centred, over half the grid's widest extent.
  double typical_transmissibility = 1.0;       ///< The geometric mean.
  Level fine;
  Level coarse{0, {}};
  nn::SparseRows pool;      ///< From cells to the means of their groups.
  nn::SparseRows spread;    ///< From groups to their cells.
  nn::Matrix coarse_edges;  ///< dx, dy and log transmissibility.
};

/// The paths of least length from any of some nodes.
struct ShortestPaths {
  ShortestPaths(const Graph& graph, std::span<const double> length, std::span<const Index> sources);
  std::vector<double> distance;  ///< Infinite where there is no path.
  LargeVector<Index> nearest;    ///< A place in `sources`, or `no_index`.
};

/// log(value / typical), kept within what training sees.
float log_ratio(double value, double typical);

}  // namespace porograph
