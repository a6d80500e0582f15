#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "deck/deck.hpp"
#include "engine/simulation.hpp"
#include "forecast/options.hpp"
#include "forecast/orders.hpp"
#include "results/summary.hpp"

namespace porograph {

/// A forecast with its results. Result files take their places when the last period has run; a run
/// that is dropped before then leaves earlier results as they were. A call that is refused with
/// InputError leaves the run as it was.
class Run {
 public:
  explicit Run(Deck deck, RunOptions options = {});
  explicit Run(const std::filesystem::path& path, const RunOptions& options = {},
               const DeckOptions& changes = {}, CaseReader read = read_deck);
  /// A fork: it has the parent's past, and under the same controls and choices its future too, to
  /// the bit. It writes no files.
  Run(const Run& parent, RunOptions options);
  ~Run();

  bool finished() const { return simulation().finished(); }
  /// Runs to the next report date.
  void advance();
  /// Runs for that many seconds, past the last report date if need be. The summary gets a row for
  /// each report date on the way, and one for the end.
  void advance_by(double duration);
  /// Runs to the last report date.
  void finish();

  /// Changes what `order` gives of a well's controls, until the deck or another order does.
  void control(std::string_view well, const WellOrder& order);
  /// Needs the deck's arrays to have been kept.
  void add_well(const NewWell& well, const WellOrder& order);
  std::vector<WellView> wells();
  /// Writes a state file, for `RunOptions::saved`.
  void save(const std::filesystem::path& path) const;

  /// A value for each active cell, in the deck's units; that of now, if it changes.
  std::vector<double> array(std::string_view name) const;
  const RunOptions& options() const;
  const Simulation& simulation() const;
  const Summary& summary() const;
  /// A few lines for people: oil recovered, the worst bound, mass balance and time.
  std::string closing_summary() const;

 private:
  /// Those of the step to come.
  const Controls& controls();

  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace porograph
