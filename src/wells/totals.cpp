#include "wells/totals.hpp"

namespace porograph {

void add_to_totals(const Controls& controls, double duration, State& state) {
  for (std::size_t at = 0; at < controls.wells.size(); ++at) {
    const WellSettings& settings = controls.wells[at];
    WellState& well = state.wells[at];
    const double uptime = well.efficiency * duration;
    const WellFlow observed = observed_rate(settings, well);
    well.total.add(well.rate, uptime);
    well.observed_total.add(observed, uptime);
    for (const CompletionState& completion : well.completions)
      well.connections[well.connection_at(completion.cell)].total.add(completion.flow(), uptime);
    for (Index group = settings.group; group != no_index; group = controls.groups[group].parent) {
      state.groups[group].total.add(well.rate, uptime);
      state.groups[group].observed_total.add(observed, uptime);
    }
  }
}

}  // namespace porograph
