#include "deck/opm/reservoir.hpp"

#include <fmt/core.h>

#include <cmath>
#include <opm/input/eclipse/EclipseState/Grid/FieldData.hpp>

#include "core/parallel.hpp"
#include "deck/opm/validation.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

// EclipseGrid takes 4 microseconds for a cell's volume, which was most of the time to read a deck,
// and keeps the result in a private cache. An explicit instantiation may name that member.
std::optional<std::vector<double>>& volume_cache(Opm::EclipseGrid& grid);
template <auto member>
struct VolumeCacheAccess {
  friend std::optional<std::vector<double>>& volume_cache(Opm::EclipseGrid& grid) {
    return grid.*member;
  }
};
template struct VolumeCacheAccess<&Opm::EclipseGrid::active_volume>;

Opm::EclipseGrid make_grid(const Input& input) {
  input.require("RUNSPEC", "its first section");
  input.require("GRID", "its cells");
  input.require("ZCORN TOPS DEPTHZ GDFILE", "the depths of its cells");
  if (input.has("ZCORN")) input.require("COORD", "its pillars");
  for (const char* sizes : {"DX DXV", "DY DYV", "DZ DZV"}) {
    if (!input.has("ZCORN") && !input.has("GDFILE")) input.require(sizes, "the sizes of its cells");
  }
  input.require("PORO PORV", "pore volumes");
  for (const char* name : {"PERMX", "PERMY", "PERMZ"}) input.require(name, "flow");
  return input.guard("GRID", [&] { return Opm::EclipseGrid(input.keywords); });
}

Ijk size_of(const Opm::EclipseGrid& grid, const Input& input) {
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.getNXYZ()[axis] == input.record("DIMENS").getItem(axis).get<int>(0)) continue;
    input.fail("DIMENS", "DIMENS differs from the size of the grid in SPECGRID or GDFILE");
  }
  return grid.getNXYZ();
}

Opm::FieldPropsManager make_properties(Reservoir& reservoir) {
  const std::vector<int>& active = reservoir.grid.getActiveMap();
  if (active.empty()) reservoir.input.fail("ACTNUM", "ACTNUM leaves no active cell");
  std::vector<double>& volumes = volume_cache(reservoir.grid).emplace(active.size());
  parallel_each(static_cast<Index>(active.size()), [&](Index n) {
    volumes[n] = reservoir.geometry.cell(reservoir.geometry.ijk(active[n])).volume();
  });
  return reservoir.input.guard("cell", [&] {
    return Opm::FieldPropsManager(reservoir.input.keywords, reservoir.runspec.phases(),
                                  reservoir.grid, reservoir.tables);
  });
}

}  // namespace

double unit_of(const std::string& name, const Input& input) {
  const UnitSystem& units = input.has("FIELD") ? field_units : metric_units;
  if (name.starts_with("PERM")) return units::millidarcy;
  if (name.starts_with("TRAN")) return transmissibility_unit(units);
  if (name == "PRESSURE" || name == "PCW") return units.pressure.size;
  return name == "PORV" ? units.reservoir_volume.size : 1.0;
}

Reservoir::Reservoir(Input& source)
    : input(source),
      tables(input.guard("PROPS", [&] { return Opm::TableManager(input.keywords); })),
      runspec(input.guard("RUNSPEC", [&] { return Opm::Runspec(input.keywords); })),
      grid(make_grid(input)),
      geometry(size_of(grid, input), grid.getCOORD(), grid.getZCORN()),
      properties(make_properties(*this)) {
  input.guard("PORO", [&] { select_cells(); });
  for (const char* name : {"PORO", "NTG", "MULTPV", "PORV"}) values(name);
}

void Reservoir::select_cells() {
  const auto given = static_cast<Index>(grid.getNumActive());
  const bool limited = grid.getMinpvMode() != Opm::MinpvMode::Inactive;
  below_minpv_.resize(grid.getCartesianSize());
  for (Index n = 0; n < given && limited; ++n) {
    below_minpv_[grid.getActiveMap()[n]] = grid.activeVolume()[n] == 0.0;
  }
  if (const std::vector<int> with_volume = properties.actnum(); with_volume != grid.getACTNUM()) {
    grid.resetACTNUM(with_volume);
    properties.reset_actnum(with_volume);
  }
  const std::vector<double> volume = properties.porv();
  const std::vector<int>& active = grid.getActiveMap();

  cell_at.assign(grid.getCartesianSize(), no_index);
  for (Index n = 0; n < std::ssize(volume); ++n) {
    // Negative volumes stay, to be refused with their cause.
    if (limited && volume[n] >= 0.0 && volume[n] < grid.getMinpvVector()[active[n]]) {
      below_minpv_[active[n]] = true;
      continue;
    }
    cell_at[active[n]] = cell_count();
    box_index.push_back(active[n]);
    active_index.push_back(n);
  }
  if (box_index.empty()) input.fail("PORO", "no cell has pore volume; check PORO, NTG and MINPV");
  cells_without_volume = given - cell_count();
}

std::span<const double> Reservoir::values(const std::string& name) const {
  if (const auto found = checked_.find(name); found != checked_.end()) return found->second;
  if (!input.has(name) && name != "PORV") return {};
  const auto& field = *input.guard(
      name, [&] { return &properties.get_double_field_data(name, !properties.has_double(name)); });
  for (Index cell = 0; cell < cell_count(); ++cell) {
    if (Opm::value::has_value(field.value_status[active_index[cell]])) continue;
    input.fail(name, fmt::format("{} has no value in cell {}", name, cell_name(ijk(cell))));
  }
  const std::span<const double> kept =
      field.data.size() == box_index.size() ? field.data : selected_[name] = select(field.data);
  check_array(
      name, kept, unit_of(name, input), [&](std::size_t cell) { return ijk(cell); },
      input.place(name));
  return checked_[name] = kept;
}

std::vector<std::uint16_t> Reservoir::regions(const std::string& name, std::size_t count) const {
  if (!input.has(name)) return {};
  const std::vector<int> given =
      input.guard(name, [&] { return select(properties.get_int(name)); });
  std::vector<std::uint16_t> numbers(given.size());
  for (Index cell = 0; cell < cell_count(); ++cell) {
    if (given[cell] < 1 || given[cell] > static_cast<int>(count)) {
      input.fail(name, fmt::format("{} is {} in cell {}; expected 1 to {}, the number of tables",
                                   name, given[cell], cell_name(ijk(cell)), count));
    }
    numbers[cell] = given[cell] - 1;
  }
  if (std::ranges::max(numbers) == 0) return {};
  return numbers;
}

std::vector<std::array<double, 2>> read_cells(const Reservoir& reservoir, Grid& grid) {
  const auto volume = reservoir.values("PORV");
  const auto porosity = reservoir.values("PORO");
  const auto along_x = reservoir.values("PERMX");
  const auto along_y = reservoir.values("PERMY");
  grid.pore_volume.assign(volume.begin(), volume.end());
  grid.porosity.assign(porosity.begin(), porosity.end());
  grid.porosity.resize(volume.size());
  grid.permeability.resize(volume.size());
  grid.depth.resize(volume.size());
  grid.position.resize(volume.size());
  grid.layout = {reservoir.geometry.size(), reservoir.box_index};

  std::vector<std::array<double, 2>> extent(volume.size());
  parallel_each(static_cast<Index>(volume.size()), [&](Index cell) {
    const Hexahedron shape = reservoir.geometry.cell(reservoir.ijk(cell));
    const Point centre = shape.centre();
    grid.depth[cell] = centre.z;
    grid.position[cell] = {static_cast<float>(centre.x), static_cast<float>(centre.y)};
    grid.permeability[cell] = std::sqrt(along_x[cell] * along_y[cell]);
    extent[cell] = {shape.face_centre(2, 0).z, shape.face_centre(2, 1).z};
  });
  return extent;
}

GridDescription describe_grid(const Reservoir& reservoir, const UnitSystem& units) {
  const auto in_units = [](std::span<const double> values, double unit) {
    std::vector<float> result(values.size());
    std::ranges::transform(values, result.begin(), [unit](double value) { return value / unit; });
    return result;
  };
  const Input& input = reservoir.input;
  GridDescription description;
  description.pillars = in_units(reservoir.grid.getCOORD(), units.length.size);
  description.corner_depths = in_units(reservoir.grid.getZCORN(), units.length.size);
  if (input.has("MAPAXES")) {
    description.map_axes = in_units(input.record("MAPAXES").getItem(0).getData<double>(), 1.0);
  }
  if (input.has("MAPUNITS")) {
    description.map_units = input.record("MAPUNITS").getItem(0).get<std::string>(0);
  }

  for (const char* name : {"DX", "DY", "DZ"}) {
    description.properties.push_back({name, std::vector<float>(reservoir.cell_count())});
  }
  parallel_each(reservoir.cell_count(), [&](Index cell) {
    const Hexahedron shape = reservoir.geometry.cell(reservoir.ijk(cell));
    for (int axis = 0; axis < 3; ++axis) {
      const Point run = shape.span(axis);
      const double length = axis == 2 ? std::abs(run.z) : std::sqrt(run.x * run.x + run.y * run.y);
      description.properties[axis].values[cell] = length / units.length.size;
    }
  });
  for (const std::string& name : split("PERMX PERMY PERMZ NTG MULTX MULTY MULTZ", ' ')) {
    if (!input.has(name)) continue;
    description.properties.push_back(
        {name, in_units(reservoir.values(name), unit_of(name, input))});
  }

  std::vector<std::string> names{"FIPNUM", "SATNUM", "PVTNUM", "EQLNUM"};
  for (const auto& given : input.places) {
    if (given.first.starts_with("FIP") && given.first != "FIPNUM") names.push_back(given.first);
  }
  for (const std::string& name : names) {
    description.regions.push_back(
        {name, input.guard(name, [&] {
           return input.has(name) ? reservoir.select(reservoir.properties.get_int(name))
                                  : std::vector<int>(reservoir.cell_count(), 1);
         })});
  }
  return description;
}

}  // namespace porograph::deck
