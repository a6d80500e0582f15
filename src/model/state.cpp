#include "model/state.hpp"

#include <algorithm>

namespace porograph {
namespace {

bool connects(const WellState& well, Index cell) {
  const Index at = well.connection_at(cell);
  return at < std::ssize(well.connections) && well.connections[at].cell == cell;
}

}  // namespace

void WellFlow::add(const WellFlow& part, double weight) {
  produced += weight * part.produced;
  injected += weight * part.injected;
  reservoir_produced += weight * part.reservoir_produced;
  reservoir_injected += weight * part.reservoir_injected;
  for (const auto member : {&WellFlow::tracer_produced, &WellFlow::tracer_injected}) {
    std::vector<double>& sums = this->*member;
    sums.resize(std::max(sums.size(), (part.*member).size()));
    for (std::size_t n = 0; n < (part.*member).size(); ++n) sums[n] += weight * (part.*member)[n];
  }
}

WellFlow CompletionState::flow() const {
  WellFlow result;
  result.produced = {std::max(rate.water, 0.0), rate.oil};
  result.injected = std::max(-rate.water, 0.0);
  (flux > 0.0 ? result.reservoir_produced : result.reservoir_injected) = std::abs(flux);
  return result;
}

Index WellState::connection_at(Index cell) const {
  return static_cast<Index>(std::ranges::lower_bound(connections, cell, {}, &Connection::cell) -
                            connections.begin());
}

double State::initial_oil() const {
  double oil = field_total().produced.oil;
  for (const Phases& held : in_place) oil += held.oil;
  return oil;
}

void State::forget_graph() {
  history = {};
  solver = {};
  order = {};
}

bool State::has_room(const Controls& coming) const {
  if (wells.size() < coming.wells.size() || groups.size() < coming.groups.size()) return false;
  for (std::size_t at = 0; at < coming.wells.size(); ++at) {
    for (const Completion& completion : coming.wells[at].completions) {
      if (!connects(wells[at], completion.cell)) return false;
    }
  }
  return true;
}

void State::make_room(const Controls& coming) {
  if (has_room(coming)) return;
  forget_graph();
  auto last = std::make_shared<Controls>(controls ? *controls : Controls{{}, {}});
  for (std::size_t at = last->wells.size(); at < coming.wells.size(); ++at)
    last->wells.push_back({.name = coming.wells[at].name});
  for (std::size_t at = last->groups.size(); at < coming.groups.size(); ++at)
    last->groups.push_back({.name = coming.groups[at].name, .parent = at == 0 ? no_index : 0});
  wells.resize(last->wells.size());
  groups.resize(last->groups.size());
  controls = std::move(last);
  for (std::size_t at = 0; at < coming.wells.size(); ++at) {
    WellState& well = wells[at];
    for (const Completion& completion : coming.wells[at].completions) {
      if (connects(well, completion.cell)) continue;
      well.connections.insert(well.connections.begin() + well.connection_at(completion.cell),
                              {completion.cell});
    }
  }
}

void State::release_fields() {
  release(pressure, saturation, in_place, saturation_change, flux, history.differences);
  solver = {};
  order = {};
}

WellFlow observed_rate(const WellSettings& settings, const WellState& state) {
  WellFlow flow;
  if (state.status == WellStatus::shut) return flow;
  if (settings.injector) {
    flow.injected = settings.observed_rate.water;
  } else {
    flow.produced = settings.observed_rate;
  }
  return flow;
}

}  // namespace porograph
