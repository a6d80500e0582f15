#include "results/stored_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/vectors.hpp"
#include "model/cell_corners.hpp"

namespace porograph {
namespace {

constexpr std::size_t dual_porosity_item = 5;  // In FILEHEAD.
constexpr std::size_t radial_item = 26;        // In GRIDHEAD.

void refuse_what_is_not_modelled(const ResultArrays& egrid) {
  const auto refuse = [&](const char* what) {
    egrid.fail(fmt::format("the run has {}, which connectivity does not model", what));
  };
  if (egrid.has("LGR")) refuse("local grid refinements (LGR)");
  if (egrid.has("CORSNUM")) refuse("coarsened cells (CORSNUM)");
  if (egrid.numbers("FILEHEAD", 100)[dual_porosity_item] != 0.0) refuse("dual porosity");
  if (egrid.numbers("GRIDHEAD", 100)[radial_item] != 0.0) refuse("a radial grid");
}

}  // namespace

StoredGrid::StoredGrid(const ResultArrays& egrid, const ResultArrays& init,
                       const UnitSystem& units) {
  refuse_what_is_not_modelled(egrid);
  const std::vector<double> head = egrid.numbers("GRIDHEAD", 100);
  const double places = head[1] * head[2] * head[3];
  if (!(std::min({head[1], head[2], head[3]}) >= 1.0 && places < 1e9)) {
    egrid.fail(fmt::format("GRIDHEAD gives {} by {} by {} cells", head[1], head[2], head[3]));
  }
  std::copy_n(head.begin() + 1, 3, size.begin());
  description.corner_depths = egrid.floats("ZCORN", 8 * static_cast<std::size_t>(places));
  description.pillars = egrid.floats("COORD", 6UL * (size[0] + 1) * (size[1] + 1));
  if (egrid.has("MAPAXES")) description.map_axes = egrid.floats("MAPAXES", 6);
  if (egrid.has("MAPUNITS")) description.map_units = egrid.words("MAPUNITS", 1)[0];
  read_cells(egrid, init, units);
  read_faces(egrid, init, units);
}

Index StoredGrid::cell_at(double place) const {
  const bool inside = place >= 0.0 && place < std::ssize(cell_of_place_);
  return inside ? cell_of_place_[static_cast<std::size_t>(place)] : no_index;
}

void StoredGrid::read_cells(const ResultArrays& egrid, const ResultArrays& init,
                            const UnitSystem& units) {
  const Index places = size[0] * size[1] * size[2];
  const std::vector<double> active = egrid.numbers_or("ACTNUM", places, 1.0);
  const std::vector<double> pore_volume = init.numbers("PORV", places);
  CartesianLayout layout{size, {}};
  cell_of_place_.assign(places, no_index);
  for (Index place = 0; place < places; ++place) {
    if (active[place] <= 0.0) continue;
    cell_of_place_[place] = grid.cell_count();
    layout.box_index.push_back(place);
    grid.pore_volume.push_back(std::max(pore_volume[place], 1e-30) * units.reservoir_volume.size);
  }

  copy(init.numbers("DEPTH"), grid.depth);
  if (grid.depth.empty() || std::ssize(grid.depth) != grid.cell_count()) {
    init.fail(
        fmt::format("there are {} active cells, and {} in the EGRID file. Are both from one run?",
                    grid.depth.size(), grid.cell_count()));
  }
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    grid.depth[cell] *= units.length.size;
    std::array<float, 2>& centre = grid.position.emplace_back();
    for (const auto& corner : cell_corners(description, size, layout.ijk(cell))) {
      for (const int axis : {0, 1}) centre[axis] += corner[axis] * units.length.size / 8.0;
    }
  }
  grid.layout = std::move(layout);

  const std::vector<double> porosity = init.numbers_or("PORO", grid.cell_count(), 0.0);
  grid.porosity.assign(porosity.begin(), porosity.begin() + grid.cell_count());
  grid.permeability.resize(grid.cell_count());
  for (const char* name : {"PERMX", "PERMY", "PERMZ", "NTG"}) {
    if (init.has(name))
      description.properties.push_back({name, init.floats(name, grid.cell_count())});
  }
}

void StoredGrid::read_faces(const ResultArrays& egrid, const ResultArrays& init,
                            const UnitSystem& units) {
  struct Face {
    Edge edge;
    double transmissibility;
    Slot slot;
  };
  std::vector<Face> faces;
  const auto add = [&](Index from, Index to, double value, FaceKind kind, Index place) {
    if (value <= 0.0 || from == no_index || to == no_index || from == to) return;
    faces.push_back(
        {{std::min(from, to), std::max(from, to)}, value, {kind, place, from < to ? 1.0 : -1.0}});
  };

  const std::size_t count = grid.cell_count();
  const std::array along{init.numbers("TRANX", count), init.numbers("TRANY", count),
                         init.numbers("TRANZ", count)};
  const Index layer = size[0] * size[1];
  for (Index place = 0; place < std::ssize(cell_of_place_); ++place) {
    const Index cell = cell_of_place_[place];
    if (cell == no_index) continue;
    if ((place + 1) % size[0] != 0)
      add(cell, cell_at(place + 1), along[0][cell], FaceKind::i, cell);
    if (place % layer + size[0] < layer)
      add(cell, cell_at(place + size[0]), along[1][cell], FaceKind::j, cell);
    // Flow keeps a link across inactive layers in TRANZ.
    Index below = place + layer;
    while (below < std::ssize(cell_of_place_) && cell_at(below) == no_index) below += layer;
    add(cell, cell_at(below), along[2][cell], FaceKind::k, cell);
  }
  if (egrid.has("NNC1")) {
    const std::vector<double> first = egrid.numbers("NNC1");
    const std::vector<double> second = egrid.numbers("NNC2", first.size());
    const auto values = first.empty() ? first : init.numbers("TRANNNC", first.size());
    for (Index n = 0; n < std::ssize(first); ++n) {
      add(cell_at(first[n] - 1), cell_at(second[n] - 1), values[n], FaceKind::non_neighbour, n);
    }
  }

  const auto ends = [](const Face& face) { return std::pair(face.edge.from, face.edge.to); };
  if (!std::ranges::is_sorted(faces, {}, ends)) std::ranges::stable_sort(faces, {}, ends);
  const double unit = transmissibility_unit(units);
  for (const Face& face : faces) {
    grid.faces.push_back(face.edge);
    grid.transmissibility.push_back(face.transmissibility * unit);
    slots.push_back(face.slot);
  }
}

}  // namespace porograph
