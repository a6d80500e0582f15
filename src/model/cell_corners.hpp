#pragma once

#include <array>

#include "core/index.hpp"
#include "model/description.hpp"

namespace porograph {

/// x, y and depth of the eight corners of the cell at `ijk` in a box of `size`, in the deck's
/// units: i varies fastest, and the top comes first.
inline std::array<std::array<float, 3>, 8> cell_corners(const GridDescription& description,
                                                        const std::array<Index, 3>& size,
                                                        const std::array<Index, 3>& ijk) {
  std::array<std::array<float, 3>, 8> corners{};
  for (std::size_t corner = 0; corner < 8; ++corner) {
    const std::size_t i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
    const float depth =
        description
            .corner_depths[2 * ijk[0] + i +
                           2UL * size[0] * (2 * ijk[1] + j + 2UL * size[1] * (2 * ijk[2] + k))];
    const float* pillar = &description.pillars[6 * (ijk[0] + i + (size[0] + 1) * (ijk[1] + j))];
    const float along =
        pillar[5] == pillar[2] ? 0.0F : (depth - pillar[2]) / (pillar[5] - pillar[2]);
    corners[corner] = {pillar[0] + along * (pillar[3] - pillar[0]),
                       pillar[1] + along * (pillar[4] - pillar[1]), depth};
  }
  return corners;
}

}  // namespace porograph
