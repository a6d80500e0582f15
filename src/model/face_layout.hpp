#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "model/description.hpp"
#include "model/grid.hpp"

namespace porograph {

/// The positive direction in which a face leaves its `from` cell, as result files see it.
enum class FaceKind : std::uint8_t { i, j, k, non_neighbour };

FaceKind kind_of(const Edge& face, const CartesianLayout& layout);

/// Where result files keep the value of each face: with the cell that it leaves along i, j or k, or
/// in the list of non-neighbour connections.
class FaceLayout {
 public:
  /// For a grid with a Cartesian layout.
  explicit FaceLayout(const Grid& grid);

  std::span<const Edge> non_neighbours() const { return non_neighbours_; }

  /// `value(face)` as three cell fields and, if there are non-neighbour connections, their list.
  template <class Value>
  std::vector<CellField> fields(const std::array<std::string, 4>& names, const Value& value) const {
    std::vector<CellField> result = zeros(names);
    for (std::size_t face = 0; face < slots_.size(); ++face) {
      result[slots_[face].field].values[slots_[face].position] = value(face);
    }
    return result;
  }

 private:
  struct Slot {
    std::uint32_t field : 2;
    std::uint32_t position : 30;
  };
  std::vector<CellField> zeros(const std::array<std::string, 4>& names) const;

  Index cell_count_;
  std::vector<Slot> slots_;
  std::vector<Edge> non_neighbours_;
};

}  // namespace porograph
