#include "forecast/cell_array.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/error.hpp"
#include "model/face_layout.hpp"
#include "physics/properties.hpp"

namespace porograph {
namespace {

using Readers = std::map<std::string, std::function<double(Index)>>;

/// The transmissibility of the face that leaves a cell along an axis.
double along(const Grid& grid, Index cell, FaceKind axis) {
  for (auto face = std::ranges::lower_bound(grid.faces, cell, {}, &Edge::from);
       face != grid.faces.end() && face->from == cell; ++face) {
    if (kind_of(*face, grid.layout.value()) == axis)
      return grid.transmissibility[face - grid.faces.begin()];
  }
  return 0.0;
}

void add_rock(const Model& model, const CellArrays& arrays, Readers& readers) {
  const Grid& grid = model.grid;
  const UnitSystem& units = model.units;
  readers["PORV"] = [&](Index cell) {
    return grid.pore_volume[cell] / units.reservoir_volume.size;
  };
  readers["DEPTH"] = [&](Index cell) { return grid.depth[cell] / units.length.size; };
  if (!grid.layout) {
    readers["PORO"] = [&](Index cell) { return grid.porosity[cell]; };
    readers["PERMX"] = [&](Index cell) { return grid.permeability[cell] / units::millidarcy; };
    return;
  }
  for (const FaceKind axis : {FaceKind::i, FaceKind::j, FaceKind::k}) {
    readers[std::string("TRAN") + "XYZ"[static_cast<int>(axis)]] = [&, axis](Index cell) {
      return along(grid, cell, axis) / transmissibility_unit(units);
    };
  }
  for (const auto& kept : arrays) {
    readers[kept.first] = [&values = *kept.second](Index cell) {
      return values[values.size() == 1 ? 0 : cell];
    };
  }
}

void add_fluids(const Model& model, const State& state, Readers& readers) {
  const UnitSystem& units = model.units;
  const auto curves = [&](Index cell) {
    return curves_at(model.saturation_functions, cell, state.saturation[cell]).value;
  };
  readers["PRESSURE"] = [&](Index cell) { return state.pressure[cell] / units.pressure.size; };
  readers["SWAT"] = [&](Index cell) { return state.saturation[cell]; };
  readers["SOIL"] = [&](Index cell) { return 1.0 - state.saturation[cell]; };
  readers["FIPOIL"] = [&](Index c) { return state.in_place[c].oil / units.surface_volume.size; };
  readers["FIPWAT"] = [&](Index c) { return state.in_place[c].water / units.surface_volume.size; };
  readers["RPORV"] = [&](Index cell) {
    return pore_volume(model, cell, state.pressure[cell]) / units.reservoir_volume.size;
  };
  readers["WATKR"] = [curves](Index cell) { return curves(cell).permeability.water; };
  readers["OILKR"] = [curves](Index cell) { return curves(cell).permeability.oil; };
  readers["PCOW"] = [&, curves](Index cell) {
    return curves(cell).capillary_pressure / units.pressure.size;
  };
  for (std::size_t at = 0; at < model.tracers.size(); ++at) {
    readers[model.tracers[at].name + "F"] = [&, at](Index cell) {
      return state.tracer_concentration[at][cell];
    };
  }
}

}  // namespace

std::vector<double> cell_array(std::string_view name, const Model& model, const CellArrays& arrays,
                               const State& state) {
  Readers readers;
  add_fluids(model, state, readers);
  add_rock(model, arrays, readers);
  const auto found = std::ranges::find_if(readers, [&](const auto& reader) {
    return std::ranges::equal(reader.first, name, {}, ::toupper, ::toupper);
  });
  if (found == readers.end()) {
    std::string known;
    for (const auto& reader : readers) known += " " + reader.first;
    throw InputError(fmt::format("there is no array {}; the run has{}", name, known));
  }
  std::vector<double> values(model.grid.cell_count());
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) values[cell] = found->second(cell);
  return values;
}

}  // namespace porograph
