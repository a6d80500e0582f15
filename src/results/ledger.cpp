#include "results/ledger.hpp"

#include "core/parallel.hpp"

namespace porograph {
namespace {

WellFlow flow_of(const CompletionState& completion) {
  WellFlow flow;
  flow.produced = {std::max(completion.rate.water, 0.0), completion.rate.oil};
  flow.injected = std::max(-completion.rate.water, 0.0);
  (completion.flux > 0.0 ? flow.reservoir_produced : flow.reservoir_injected) =
      std::abs(completion.flux);
  return flow;
}

WellFlow observed_flow(const WellSettings& settings, const WellState& state) {
  WellFlow flow;
  if (state.status == WellStatus::shut) return flow;
  if (settings.injector) {
    flow.injected = settings.observed_rate.water;
  } else {
    flow.produced = settings.observed_rate;
  }
  return flow;
}

void empty(Contents& contents) {
  contents = {.in_place = {}, .initial_oil = contents.initial_oil};
}

}  // namespace

Ledger::Ledger(const Case& model)
    : wells_(model.schedule.well_names.size()), groups_(model.schedule.group_names.size()) {}

const std::map<int, Ledger::Region>& Ledger::regions(const std::string& name,
                                                     std::span<const int> numbers) {
  Numbering& numbering = numberings_[name];
  if (numbering.of_cell.empty()) {
    for (const int number : numbers) numbering.of_cell.push_back(&numbering.regions[number]);
  }
  return numbering.regions;
}

void Ledger::count_cells(const State& state) {
  const auto count = static_cast<Index>(state.pressure.size());
  empty(field_);
  field_ = field_ + parallel_sum(count, [&](std::size_t begin, std::size_t end) {
             Contents part;
             for (std::size_t cell = begin; cell < end; ++cell)
               part.add(state, static_cast<Index>(cell));
             return part;
           });
  for (auto& [cell, contents] : cells_) {
    empty(contents);
    contents.add(state, cell);
  }
  for (auto& [name, numbering] : numberings_) {
    for (auto& [number, region] : numbering.regions) empty(region.contents);
    for (Index cell = 0; cell < count; ++cell) numbering.of_cell[cell]->contents.add(state, cell);
  }
}

void Ledger::start(const State& state) {
  count_cells(state);
  const auto keep = [](Contents& contents) { contents.initial_oil = contents.in_place.oil; };
  keep(field_);
  for (auto& [cell, contents] : cells_) keep(contents);
  for (auto& [name, numbering] : numberings_) {
    for (auto& [number, region] : numbering.regions) keep(region.contents);
  }
}

void Ledger::step(const State& state, double duration) {
  if (connections_.empty() && numberings_.empty()) return;
  for (auto& [place, flows] : connections_) flows.rate = {};
  for (auto& [name, numbering] : numberings_) {
    for (auto& [number, region] : numbering.regions) region.flows.rate = {};
  }
  for (Index well = 0; well < std::ssize(state.wells); ++well) {
    const double uptime = state.wells[well].efficiency;
    for (const CompletionState& completion : state.wells[well].completions) {
      const WellFlow flow = flow_of(completion);
      const auto add = [&](Flows& flows, double rate_weight) {
        add_flow(flows.rate, flow, rate_weight);
        add_flow(flows.total, flow, uptime * duration);
      };
      const auto connection = connections_.find({well, completion.cell});
      if (connection != connections_.end()) add(connection->second, 1.0);
      for (auto& [name, numbering] : numberings_)
        add(numbering.of_cell[completion.cell]->flows, uptime);
    }
  }
}

void Ledger::report(const State& state, const Operations& operations, double duration) {
  count_cells(state);
  for (Flows& group : groups_) group.rate = group.observed_rate = {};
  for (std::size_t n = 0; n < wells_.size(); ++n) {
    const WellSettings& settings = operations.wells[n];
    const WellState& now = state.wells[n];
    Flows& well = wells_[n];
    WellFlow gain = now.total;
    add_flow(gain, well.total, -1.0);
    well.rate = now.rate;
    well.total = now.total;
    well.observed_rate = observed_flow(settings, now);
    add_flow(well.observed_total, well.observed_rate, now.efficiency * duration);

    // A group's rate counts the downtime of all below it, and its total its own too.
    double uptime = settings.efficiency;
    for (Index at = settings.group; at != no_index; at = operations.groups[at].parent) {
      Flows& group = groups_[at];
      add_flow(group.rate, well.rate, uptime);
      add_flow(group.observed_rate, well.observed_rate, uptime);
      add_flow(group.total, gain, 1.0);
      add_flow(group.observed_total, well.observed_rate, now.efficiency * duration);
      uptime *= operations.groups[at].efficiency;
    }
  }
}

}  // namespace porograph
