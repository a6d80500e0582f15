#include "workflow/load.hpp"

#include "core/error.hpp"
#include "generate/reservoir_file.hpp"

namespace porograph {

Deck load_case(const std::filesystem::path& path, Unsupported unsupported, const Monitor& monitor,
               const Replacements& replacements) {
  if (!is_reservoir_file(path)) return read_deck(path, unsupported, monitor, replacements);
  if (!replacements.empty()) throw InputError(path.string() + " includes no files to replace");
  Deck deck;
  deck.files = {path};
  deck.model = std::make_shared<const Case>(read_reservoir_case(path));
  return deck;
}

}  // namespace porograph
