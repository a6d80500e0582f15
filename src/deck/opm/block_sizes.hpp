#pragma once

#include "deck/opm/records.hpp"

namespace porograph::deck {

/// Gathers DX, DY, DZ and TOPS from boxes and EQUALS: opm-common takes only whole keywords.
class BlockSizes {
 public:
  static bool covers(std::string_view name);

  /// Fills `box` of `grid` from its start; one value fills all of it if `uniform`.
  void assign(const std::string& name, const Box& grid, const Box& box,
              std::span<const double> values, bool uniform);
  /// Adds a keyword for each array, and forgets them.
  void move_to(Input& input, const Box& grid);

 private:
  std::map<std::string, std::vector<double>> arrays_;  ///< NaN where not given.
};

Opm::DeckKeyword array_keyword(const Opm::KeywordLocation& location, Opm::DeckItem values);

}  // namespace porograph::deck
