#include "wells/operation.hpp"

#include <algorithm>

namespace porograph {

void Operation::take(const Controls& controls, const State& state, std::size_t well) {
  const WellSettings& settings = controls.wells[well];
  const WellSettings& earlier = state.controls->wells[well];
  const WellState& last = state.wells[well];
  completions.clear();
  for (const Completion& completion : settings.completions) {
    if (completion.factor > 0.0 && !last.closure.completions.contains(completion.number))
      completions.push_back(completion);
  }
  efficiency = controls.efficiency(settings);
  const bool closed = last.closure.well != Closure::Cause::none;
  status =
      closed && settings.status == WellStatus::open ? settings.status_when_closed : settings.status;
  if (completions.empty() || efficiency == 0.0) status = WellStatus::shut;
  if (status == WellStatus::shut) completions.clear();

  same_flow_path = earlier.injector == settings.injector &&
                   std::ranges::equal(completions, last.completions, std::equal_to<Completion>());
  changed = !same_flow_path || earlier != settings || last.allowed != status ||
            last.efficiency != efficiency;
}

bool operation_changes(const Controls& controls, const State& state) {
  if (state.last_step == unlimited || controls.groups != state.controls->groups) return true;
  Operation operation;
  for (std::size_t well = 0; well < controls.wells.size(); ++well) {
    operation.take(controls, state, well);
    if (operation.changed) return true;
  }
  return false;
}

}  // namespace porograph
