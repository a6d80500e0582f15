#pragma once

#include <cstdint>

namespace porograph {

/// The number of a cell, node, edge or well, counted from zero.
using Index = std::int32_t;
inline constexpr Index no_index = -1;

/// An index that may be complemented (~) to carry a flag, such as a direction, without that flag.
inline Index unflagged(Index index) {
  return index ^ (index >> 31);
}

/// A link between two nodes. Flux is positive from `from` to `to`.
struct Edge {
  Index from = 0;
  Index to = 0;
  bool operator==(const Edge&) const = default;
};

}  // namespace porograph
