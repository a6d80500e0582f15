#pragma once

#include <string>
#include <vector>

namespace porograph {

/// One value for each active cell, in the case's own units. Names have at most eight characters.
struct CellField {
  std::string name;
  std::vector<float> values;
};

/// A region number, counted from 1, for each active cell.
struct RegionField {
  std::string name;
  std::vector<int> numbers;
};

/// What viewers need of a deck's grid and the engine does not, in the deck's units.
struct GridDescription {
  std::vector<float> pillars;        ///< COORD; empty if the case did not come from a deck.
  std::vector<float> corner_depths;  ///< ZCORN.
  std::vector<float> map_axes;       ///< MAPAXES; may be empty.
  std::string map_units;
  std::vector<CellField> properties;  ///< PERMX, NTG and the like.
  std::vector<RegionField> regions;   ///< FIPNUM, SATNUM and the like.
};

}  // namespace porograph
