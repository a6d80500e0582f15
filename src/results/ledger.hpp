#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "results/quantities.hpp"

namespace porograph {

/// Adds up a state over wells, groups and sets of cells. References to its entries last, and it
/// follows only the entries that have been asked for.
class Ledger {
 public:
  /// Keeps a view of `model`.
  explicit Ledger(const Model& model) : model_(&model) {}

  const Flows& well(Index well);
  const Flows& group(Index group);
  const Flows& connection(Index well, Index cell) { return connections_[{well, cell}]; }
  const Contents& cell(Index cell);
  const Contents& field() const { return field_; }

  struct Region {
    Contents contents;
    Flows flows;
  };
  /// The regions of one numbering of the cells.
  const std::map<int, Region>& regions(const std::string& name, std::span<const int> numbers);

  void count(const State& state);

 private:
  struct Numbering {
    std::map<int, Region> regions;
    std::vector<Region*> of_cell;
  };

  double initial_oil(Index cell) const;
  void count_wells(const State& state);
  void count_connections(const State& state);
  void count_cells(const State& state);

  const Model* model_;
  std::deque<Flows> wells_;
  std::deque<Flows> groups_;
  std::map<std::pair<Index, Index>, Flows> connections_;
  std::map<Index, Contents> cells_;
  std::map<std::string, Numbering> numberings_;
  Contents field_;
};

}  // namespace porograph
