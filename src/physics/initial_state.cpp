#include "physics/initial_state.hpp"

#include "core/vectors.hpp"
#include "physics/aquifers.hpp"
#include "physics/properties.hpp"

namespace porograph {

State initial_state(const Model& model) {
  const Index cells = model.grid.cell_count();
  State state;
  state.make_room({});
  copy(model.initial_pressure, state.pressure);
  copy(model.initial_saturation, state.saturation);
  state.in_place.resize(cells);
  state.saturation_change.resize(cells);
  parallel_each(cells, [&](Index cell) {
    state.in_place[cell] = in_place(model, cell, state.pressure[cell], state.saturation[cell]);
    state.saturation_change[cell] = 0.0F;
  });
  state.mean_pressure = mean_pressure(model, state.pressure, state.saturation);
  for (const Tracer& tracer : model.tracers)
    state.tracer_concentration.emplace_back(tracer.initial_concentration).resize(cells);
  for (const Aquifer& aquifer : model.aquifers)
    state.aquifers.push_back(initial_state(model, aquifer));
  return state;
}

}  // namespace porograph
