#pragma once

#include <map>
#include <span>
#include <vector>

#include "results/quantities.hpp"

namespace porograph {

/// Adds up a run's state over wells, groups and sets of cells. References to its entries last.
class Ledger {
 public:
  explicit Ledger(const Case& model);

  const Flows& well(Index well) const { return wells_[well]; }
  const Flows& group(Index group) const { return groups_[group]; }
  /// These start to follow what they return, so call them before `start`.
  const Flows& connection(Index well, Index cell) { return connections_[{well, cell}]; }
  const Contents& cell(Index cell) { return cells_[cell]; }
  const Contents& field() const { return field_; }

  struct Region {
    Contents contents;
    Flows flows;
  };
  /// The regions of one numbering of the cells.
  const std::map<int, Region>& regions(const std::string& name, std::span<const int> numbers);

  void start(const State& state);
  /// Hears each time step: connections keep no totals of their own.
  void step(const State& state, double duration);
  void report(const State& state, const Operations& operations, double duration);

 private:
  struct Numbering {
    std::map<int, Region> regions;
    std::vector<Region*> of_cell;
  };

  void count_cells(const State& state);

  std::vector<Flows> wells_;
  std::vector<Flows> groups_;
  std::map<std::pair<Index, Index>, Flows> connections_;
  std::map<Index, Contents> cells_;
  std::map<std::string, Numbering> numberings_;
  Contents field_;
};

}  // namespace porograph
