#include "learning/generate/voronoi.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <voro++/voro++.hh>

namespace porograph {

VoronoiMesh voronoi_mesh(std::span<const Point> points) {
  // Voro++ works in three dimensions, to an absolute tolerance: the cells are prisms of unit
  // height, in a square scaled to make them about as wide.
  const double side = std::sqrt(static_cast<double>(points.size()));
  const int blocks = 1 + static_cast<int>(side / 2.0);
  voro::container box(0.0, side, 0.0, side, -0.5, 0.5, blocks, blocks, 1, false, false, false, 8);
  for (Index cell = 0; cell < std::ssize(points); ++cell) {
    box.put(cell, side * points[cell][0], side * points[cell][1], 0.0);
  }

  struct Face {
    Edge cells;
    double length;
  };
  std::vector<Face> faces;
  VoronoiMesh mesh;
  mesh.area.resize(points.size());
  voro::voronoicell_neighbor prism;
  std::vector<int> neighbours;
  std::vector<double> areas;
  voro::c_loop_all loop(box);
  for (bool more = loop.start(); more; more = loop.inc()) {
    if (!box.compute_cell(prism, loop)) throw std::runtime_error("a Voronoi cell is empty");
    const Index cell = loop.pid();
    mesh.area[cell] = prism.volume() / (side * side);
    prism.neighbors(neighbours);
    prism.face_areas(areas);
    for (std::size_t i = 0; i < neighbours.size(); ++i) {
      if (neighbours[i] > cell && areas[i] > 1e-9) {
        faces.push_back({{cell, neighbours[i]}, areas[i] / side});
      }
    }
  }
  std::ranges::sort(faces, {},
                    [](const Face& face) { return std::pair(face.cells.from, face.cells.to); });
  for (const Face& face : faces) {
    mesh.faces.push_back(face.cells);
    mesh.face_length.push_back(face.length);
  }
  return mesh;
}

}  // namespace porograph
