#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/index.hpp"

namespace porograph::deck {

struct Point {
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Point operator*(double s, Point a) { return {s * a.x, s * a.y, s * a.z}; }
  friend double dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Point cross(Point a, Point b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

using Ijk = std::array<Index, 3>;

/// A cell's corners: bits 0, 1 and 2 of the number say which side along i, j and k.
struct Hexahedron {
  std::array<Point, 8> corners;

  Point centre() const { return 0.5 * (face_centre(2, 0) + face_centre(2, 1)); }
  /// The mean of the four corners at the low (0) or high (1) end of an axis.
  Point face_centre(int axis, int side) const {
    const int first = side << axis;
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    return 0.25 *
           (corners[first] + corners[first + u] + corners[first + v] + corners[first + u + v]);
  }
  /// From the centre of the face at the low end of an axis to that at the high end.
  Point span(int axis) const { return face_centre(axis, 1) - face_centre(axis, 0); }
  /// The area vector of the face at the high end of k.
  Point bottom_area() const;
  /// Of the trilinear cell.
  double volume() const;
};

/// The geometry that COORD and ZCORN describe. Depths must not turn back along a pillar.
class CornerPoints {
 public:
  /// Borrows `depths`.
  CornerPoints(Ijk size, std::span<const double> pillars, std::span<const double> depths);

  const Ijk& size() const { return size_; }
  Ijk ijk(Index at) const {
    return {at % size_[0], at / size_[0] % size_[1], at / (size_[0] * size_[1])};
  }
  Index index(Ijk cell) const { return cell[0] + size_[0] * (cell[1] + size_[1] * cell[2]); }
  Hexahedron cell(Ijk cell) const;
  /// Whether the bottom of one cell is the top of another in its column.
  bool touches(Ijk upper, Ijk lower) const;

  /// Calls `visit(neighbour, area vector)` for each cell of the next column along `axis` (0 or 1)
  /// that shares some of a face with `cell`.
  void overlaps(Ijk cell, int axis, FunctionRef<void(Ijk, Point)> visit) const;

 private:
  struct Pillar {
    Point top;
    Point slope;  ///< For each unit of depth.
    Point at(double z) const {
      return {top.x + (z - top.z) * slope.x, top.y + (z - top.z) * slope.y, z};
    }
  };

  double depth(Ijk cell, int corner) const {
    const std::size_t layer = 2 * cell[2] + (corner >> 2);
    const std::size_t row = 2 * (size_[1] * layer + cell[1]) + (corner >> 1 & 1);
    return depths_[2 * (size_[0] * row + cell[0]) + (corner & 1)];
  }

  const Pillar& pillar(Ijk cell, int corner) const {
    return pillars_[cell[0] + (corner & 1) + (size_[0] + 1) * (cell[1] + (corner >> 1 & 1))];
  }

  Ijk size_;
  std::vector<Pillar> pillars_;
  std::span<const double> depths_;
  double downwards_ = 1.0;  ///< -1 if k runs upwards.
};

}  // namespace porograph::deck
