#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "model/case.hpp"
#include "model/description.hpp"
#include "model/requests.hpp"

namespace porograph {

/// Something in a deck that is not simulated as written.
struct Finding {
  std::string keyword;
  std::string place;  ///< FILE:LINE of its first use.
  std::string reason;

  std::string text() const { return place + ": " + keyword + ": " + reason; }
};

/// A deck's final cell arrays by name, in its units: one value for each active cell, or one for
/// all.
using CellArrays = std::map<std::string, std::shared_ptr<const std::vector<double>>>;

/// A case, with what its files say beyond the forecast.
struct Deck {
  std::shared_ptr<const Case> model;

  /// Why `run` refuses the deck. If there is any reason, `model` is a single-phase stand-in with
  /// the deck's grid, wells and dates: one incompressible 1 cP fluid with a volume factor of 1, no
  /// gravity, a uniform pressure, and no aquifers, tracers or economic limits. Producers' oil and
  /// water limits become liquid limits, and injected gas counts at its reservoir volume.
  std::vector<Finding> refusals;
  std::vector<Finding> ignored;       ///< Cannot change the answer.
  std::vector<std::string> warnings;  ///< Lost completions and the like.
  Index cells_without_volume = 0;     ///< Deactivated: no pore volume, or less than MINPV.

  std::vector<std::filesystem::path> files;  ///< The deck and all others read for it.
  GridDescription description;
  OutputRequests requests;
  CellArrays arrays;                   ///< If they were asked for.
  std::filesystem::path restart_file;  ///< That of RESTART, if any.

  bool single_phase() const { return !refusals.empty(); }
};

/// What to do with a deck that has physics or keywords which the engine lacks.
enum class Unsupported { refuse, single_phase };

/// Files to include in place of others, by the path as the deck writes it or by the file name.
using Replacements = std::map<std::string, std::filesystem::path>;

/// What to read in place of parts of a deck, which is not rewritten.
struct DeckOptions {
  Replacements includes{};
  std::map<std::string, std::string> texts{};  ///< Of includes, named in the same way.
  /// Final values of cell arrays, for each active cell, in the deck's units.
  std::map<std::string, std::vector<double>> arrays{};
  bool keep_arrays = false;
};

/// Reads an ECLIPSE deck and passes its warnings to `monitor`. Throws InputError for bad input.
/// Several threads may read decks at once.
Deck read_deck(const std::filesystem::path& path, Unsupported unsupported = Unsupported::refuse,
               const Monitor& monitor = {}, const DeckOptions& options = {});
/// That, or a function that reads other kinds of case too.
using CaseReader = decltype(&read_deck);

/// One message that lists every refusal.
std::string refusal_message(std::span<const Finding> refusals);

}  // namespace porograph
