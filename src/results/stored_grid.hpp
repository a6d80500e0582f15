#pragma once

#include <vector>

#include "deck/result_arrays.hpp"
#include "model/face_layout.hpp"
#include "model/grid.hpp"
#include "model/unit_system.hpp"

namespace porograph {

/// The grid of an EGRID and an INIT file.
struct StoredGrid {
  /// Where a face's values stand in result arrays: those that end in I+, J+, K+ or N+.
  struct Slot {
    FaceKind kind;
    Index place;
    double sign;  ///< -1 if those arrays count flow from `to` to `from`.
  };

  StoredGrid(const ResultArrays& egrid, const ResultArrays& init, const UnitSystem& units);

  /// The active cell at a place in the box, counted from zero, or `no_index`.
  Index cell_at(double place) const;

  Grid grid;
  GridDescription description;
  std::array<Index, 3> size{};
  std::vector<Slot> slots;  ///< For each face.

 private:
  void read_cells(const ResultArrays& egrid, const ResultArrays& init, const UnitSystem& units);
  void read_faces(const ResultArrays& egrid, const ResultArrays& init, const UnitSystem& units);

  std::vector<Index> cell_of_place_;
};

}  // namespace porograph
