#pragma once

#include "deck/deck.hpp"

namespace porograph {

/// Reads a deck, or a case file from `generate`, which has only a `model`.
Deck load_case(const std::filesystem::path& path, Unsupported unsupported = Unsupported::refuse,
               const Monitor& monitor = {}, const Replacements& replacements = {});

}  // namespace porograph
