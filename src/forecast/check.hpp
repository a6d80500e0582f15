#pragma once

#include <string>

#include "deck/deck.hpp"

namespace porograph {

/// What `run` would refuse or ignore in a deck, then its volumes, compartments and lost
/// completions, as text for people. Nothing is simulated.
std::string check_report(const Deck& deck);

}  // namespace porograph
