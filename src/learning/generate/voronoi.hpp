#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/index.hpp"

namespace porograph {

using Point = std::array<double, 2>;

struct VoronoiMesh {
  std::vector<double> area;  ///< Of each cell.
  std::vector<Edge> faces;   ///< With `from` < `to`, sorted.
  std::vector<double> face_length;
};

/// The Voronoi cells of distinct points inside the unit square, clipped to it.
VoronoiMesh voronoi_mesh(std::span<const Point> points);

}  // namespace porograph
