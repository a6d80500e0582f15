#include "results/ledger.hpp"

namespace porograph {
namespace {

void empty(Contents& contents) {
  contents = {.in_place = {}, .initial_oil = contents.initial_oil};
}

Flows& entry(std::deque<Flows>& entries, std::size_t at) {
  if (at >= entries.size()) entries.resize(at + 1);
  return entries[at];
}

}  // namespace

const Flows& Ledger::well(Index well) {
  return entry(wells_, well);
}

const Flows& Ledger::group(Index group) {
  return entry(groups_, group);
}

double Ledger::initial_oil(Index cell) const {
  return in_place(*model_, cell, model_->initial_pressure[cell], model_->initial_saturation[cell])
      .oil;
}

const Contents& Ledger::cell(Index cell) {
  cells_[cell].initial_oil = initial_oil(cell);
  return cells_[cell];
}

const std::map<int, Ledger::Region>& Ledger::regions(const std::string& name,
                                                     std::span<const int> numbers) {
  Numbering& numbering = numberings_[name];
  for (auto cell = static_cast<Index>(numbering.of_cell.size()); cell < std::ssize(numbers);
       ++cell) {
    Region& region = numbering.regions[numbers[cell]];
    region.contents.initial_oil += initial_oil(cell);
    numbering.of_cell.push_back(&region);
  }
  return numbering.regions;
}

void Ledger::count(const State& state) {
  count_wells(state);
  count_connections(state);
  count_cells(state);
}

void Ledger::count_wells(const State& state) {
  const Controls& controls = *state.controls;
  for (std::size_t at = 0; at < state.groups.size(); ++at)
    entry(groups_, at) = {{}, state.groups[at].total, {}, state.groups[at].observed_total};
  for (std::size_t n = 0; n < state.wells.size(); ++n) {
    const WellSettings& settings = controls.wells[n];
    const WellState& now = state.wells[n];
    const Flows& well =
        entry(wells_, n) = {now.rate, now.total, observed_rate(settings, now), now.observed_total};
    // A group's rate counts the downtime of all below it, and its total its own too.
    double uptime = settings.efficiency;
    for (Index at = settings.group; at != no_index; at = controls.groups[at].parent) {
      groups_[at].rate.add(well.rate, uptime);
      groups_[at].observed_rate.add(well.observed_rate, uptime);
      uptime *= controls.groups[at].efficiency;
    }
  }
}

void Ledger::count_connections(const State& state) {
  if (connections_.empty() && numberings_.empty()) return;
  for (auto& [place, flows] : connections_) flows = {};
  for (auto& [name, numbering] : numberings_) {
    for (auto& [number, region] : numbering.regions) region.flows = {};
  }
  for (Index n = 0; n < std::ssize(state.wells); ++n) {
    const auto add = [&](Index cell, WellFlow Flows::*part, const WellFlow& flow, double uptime) {
      const auto connection = connections_.find({n, cell});
      if (connection != connections_.end()) connection->second.*part = flow;
      for (auto& [name, numbering] : numberings_)
        (numbering.of_cell[cell]->flows.*part).add(flow, uptime);
    };
    const WellState& well = state.wells[n];
    for (const CompletionState& completion : well.completions)
      add(completion.cell, &Flows::rate, completion.flow(), well.efficiency);
    for (const Connection& connection : well.connections)
      add(connection.cell, &Flows::total, connection.total, 1.0);
  }
}

void Ledger::count_cells(const State& state) {
  const auto count = static_cast<Index>(state.pressure.size());
  field_ = field_contents(*model_, state);
  field_.initial_oil = field_.in_place.oil + state.field_total().produced.oil;
  for (auto& [cell, contents] : cells_) {
    empty(contents);
    contents.add(*model_, state, cell);
  }
  for (auto& [name, numbering] : numberings_) {
    for (auto& [number, region] : numbering.regions) empty(region.contents);
    for (Index cell = 0; cell < count; ++cell)
      numbering.of_cell[cell]->contents.add(*model_, state, cell);
  }
}

}  // namespace porograph
