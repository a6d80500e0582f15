#pragma once

#include "deck/deck.hpp"

namespace porograph {

/// A generated case as a deck, which has only a `model`. Refuses `options` that replace anything.
Deck generated_deck(Case model, const DeckOptions& options);

/// Reads a deck, or a case file from `generate`.
Deck load_case(const std::filesystem::path& path, Unsupported unsupported = Unsupported::refuse,
               const Monitor& monitor = {}, const DeckOptions& options = {});

}  // namespace porograph
