#pragma once

#include <string_view>
#include <vector>

#include "deck/deck.hpp"

namespace porograph {

/// A value for each active cell, in the deck's units, by the name that decks or result files give
/// it. Throws InputError, with the names that there are, for any other.
std::vector<double> cell_array(std::string_view name, const Model& model, const CellArrays& arrays,
                               const State& state);

}  // namespace porograph
