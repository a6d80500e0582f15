#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"

namespace porograph {

/// Where the cells lie in a deck's box of nx by ny by nz.
struct CartesianLayout {
  std::array<Index, 3> size{};
  std::vector<Index> box_index;  ///< i + nx (j + ny k) for each cell, rising.

  std::array<Index, 3> ijk(Index cell) const {
    const Index at = box_index[cell];
    return {at % size[0], at / size[0] % size[1], at / (size[0] * size[1])};
  }
  /// `no_index` outside the box, and where no cell is active.
  Index cell_at(const std::array<Index, 3>& place) const {
    Index at = 0;
    for (int axis = 2; axis >= 0; --axis) {
      if (place[axis] < 0 || place[axis] >= size[axis]) return no_index;
      at = at * size[axis] + place[axis];
    }
    const auto found = std::ranges::lower_bound(box_index, at);
    return found != box_index.end() && *found == at ? static_cast<Index>(found - box_index.begin())
                                                    : no_index;
  }
};

/// The active cells and the faces between them.
struct Grid {
  LargeVector<double> pore_volume;             ///< Above zero; at the rock's reference pressure.
  LargeVector<double> depth;                   ///< Of the centre, positive downwards.
  std::vector<std::array<float, 2>> position;  ///< x and y of the centre.
  std::vector<float> porosity;
  std::vector<float> permeability;  ///< Horizontal geometric mean, m^2; for features and maps only.

  /// Neighbours, faults and pinch-outs alike, with `from` < `to`, sorted by `from` and then `to`.
  LargeVector<Edge> faces;
  LargeVector<double> transmissibility;  ///< Above zero, m^3.

  std::optional<CartesianLayout> layout;  ///< Absent for unstructured meshes.

  Index cell_count() const { return static_cast<Index>(pore_volume.size()); }
};

}  // namespace porograph
