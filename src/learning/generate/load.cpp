#include "learning/generate/load.hpp"

#include "core/error.hpp"
#include "learning/generate/reservoir_file.hpp"

namespace porograph {

Deck generated_deck(Case model, const DeckOptions& options) {
  if (!options.includes.empty() || !options.texts.empty() || !options.arrays.empty())
    throw InputError(model.name +
                     " is a generated case: it includes no files or arrays to replace");
  Deck deck;
  deck.model = std::make_shared<const Case>(std::move(model));
  return deck;
}

Deck load_case(const std::filesystem::path& path, Unsupported unsupported, const Monitor& monitor,
               const DeckOptions& options) {
  if (!is_reservoir_file(path)) return read_deck(path, unsupported, monitor, options);
  Deck deck = generated_deck(read_reservoir_case(path), options);
  deck.files = {path};
  return deck;
}

}  // namespace porograph
