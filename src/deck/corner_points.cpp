#include "deck/corner_points.hpp"

#include <cmath>

namespace porograph::deck {
namespace {

/// A straight edge between two pillars: its depth on each.
using Line = std::array<double, 2>;

/// The part of the surface between two pillars that a cell covers.
struct Band {
  Line top;
  Line bottom;
  bool operator==(const Band&) const = default;
};

/// A convex polygon on that surface. `along` is 0 on the first pillar and 1 on the second.
struct Polygon {
  struct Vertex {
    double along;
    double depth;
  };
  std::array<Vertex, 10> vertices;
  int count = 0;
};

Polygon outline(const Band& band) {
  return {{{{0.0, band.top[0]}, {1.0, band.top[1]}, {1.0, band.bottom[1]}, {0.0, band.bottom[0]}}},
          4};
}

/// The part below `line` if `side` is 1, or above it if -1 (Sutherland-Hodgman).
Polygon clip(const Polygon& polygon, const Line& line, double side) {
  const auto inside = [&](Polygon::Vertex v) {
    return side * (v.depth - std::lerp(line[0], line[1], v.along));
  };
  Polygon result;
  for (int n = 0; n < polygon.count; ++n) {
    const Polygon::Vertex a = polygon.vertices[n];
    const Polygon::Vertex b = polygon.vertices[(n + 1) % polygon.count];
    if (inside(a) >= 0.0) result.vertices[result.count++] = a;
    if (inside(a) * inside(b) < 0.0) {
      const double t = inside(a) / (inside(a) - inside(b));
      result.vertices[result.count++] = {std::lerp(a.along, b.along, t),
                                         std::lerp(a.depth, b.depth, t)};
    }
  }
  return result;
}

bool lies_above(const Band& upper, const Band& lower) {
  return upper.bottom[0] <= lower.top[0] && upper.bottom[1] <= lower.top[1];
}

}  // namespace

Point Hexahedron::bottom_area() const {
  return 0.5 * cross(corners[7] - corners[4], corners[6] - corners[5]);
}

double Hexahedron::volume() const {
  const auto& c = corners;
  if (c[0].z == c[4].z && c[1].z == c[5].z && c[2].z == c[6].z && c[3].z == c[7].z) return 0.0;
  const auto triple = [](Point a, Point b, Point d) { return dot(a, cross(b, d)); };
  return std::abs(triple((c[7] - c[1]) + (c[6] - c[0]), c[7] - c[2], c[3] - c[0]) +
                  triple(c[6] - c[0], (c[7] - c[2]) + (c[5] - c[0]), c[7] - c[4]) +
                  triple(c[7] - c[1], c[5] - c[0], (c[7] - c[4]) + (c[3] - c[0]))) /
         12.0;
}

CornerPoints::CornerPoints(Ijk size, std::span<const double> pillars,
                           std::span<const double> depths)
    : size_(size), depths_(depths) {
  for (std::size_t at = 0; at + 6 <= pillars.size(); at += 6) {
    const Point top{pillars[at], pillars[at + 1], pillars[at + 2]};
    const Point run = Point{pillars[at + 3], pillars[at + 4], pillars[at + 5]} - top;
    pillars_.push_back({top, run.z == 0.0 ? Point{} : (1.0 / run.z) * run});
  }
  if (depth({0, 0, size[2] - 1}, 4) < depth({0, 0, 0}, 0)) downwards_ = -1.0;
}

Hexahedron CornerPoints::cell(Ijk cell) const {
  Hexahedron shape;
#pragma GCC unroll 8
  for (int corner = 0; corner < 8; ++corner) {
    shape.corners[corner] = pillar(cell, corner).at(depth(cell, corner));
  }
  return shape;
}

bool CornerPoints::touches(Ijk upper, Ijk lower) const {
  for (int corner = 0; corner < 4; ++corner) {
    if (depth(upper, corner + 4) != depth(lower, corner)) return false;
  }
  return true;
}

void CornerPoints::overlaps(Ijk cell, int axis, FunctionRef<void(Ijk, Point)> visit) const {
  const int near = 1 << axis;
  const int across = 2 >> axis;
  const auto band = [&](Ijk of, int first) {
    const auto z = [&](int corner) { return downwards_ * depth(of, first + corner); };
    return Band{{z(0), z(across)}, {z(4), z(4 + across)}};
  };
  const auto point = [&](Polygon::Vertex v) {
    const Point first = pillar(cell, near).at(downwards_ * v.depth);
    return first + v.along * (pillar(cell, near + across).at(first.z) - first);
  };
  const auto report = [&](Ijk other, const Polygon& polygon) {
    if (polygon.count < 3) return;
    const Point origin = point(polygon.vertices[0]);
    Point last = point(polygon.vertices[1]) - origin;
    Point area;
    for (int n = 2; n < polygon.count; ++n) {
      const Point next = point(polygon.vertices[n]) - origin;
      area = area + 0.5 * cross(last, next);
      last = next;
    }
    if (dot(area, area) > 0.0) visit(other, area);
  };

  const Band own = band(cell, near);
  Ijk other = cell;
  ++other[axis];
  if (band(other, 0) == own) return report(other, outline(own));
  while (other[2] > 0 && !lies_above(band(other, 0), own)) --other[2];
  for (; other[2] < size_[2]; ++other[2]) {
    const Band theirs = band(other, 0);
    if (lies_above(own, theirs)) break;
    if (lies_above(theirs, own) || theirs.top == theirs.bottom) continue;
    report(other, clip(clip(outline(own), theirs.top, 1.0), theirs.bottom, -1.0));
  }
}

}  // namespace porograph::deck
