#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "case/case.hpp"
#include "core/monitor.hpp"
#include "results/grid_files.hpp"
#include "results/requests.hpp"

namespace porograph {

/// Something in a deck that is not simulated as written.
struct Finding {
  std::string keyword;
  std::string place;  ///< FILE:LINE of its first use.
  std::string reason;

  std::string text() const { return place + ": " + keyword + ": " + reason; }
};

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

  bool single_phase() const { return !refusals.empty(); }
};

/// What to do with a deck that has physics or keywords which the engine lacks.
enum class Unsupported { refuse, single_phase };

/// Files to include in place of others, by the path as the deck writes it or by the file name.
using Replacements = std::map<std::string, std::filesystem::path>;

/// Reads an ECLIPSE deck and passes its warnings to `monitor`. Throws InputError for bad input.
/// Several threads may read decks at once.
Deck read_deck(const std::filesystem::path& path, Unsupported unsupported = Unsupported::refuse,
               const Monitor& monitor = {}, const Replacements& replacements = {});

/// One message that lists every refusal.
std::string refusal_message(std::span<const Finding> refusals);

}  // namespace porograph
