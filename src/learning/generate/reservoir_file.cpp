#include "learning/generate/reservoir_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/vectors.hpp"

namespace porograph {
namespace {

using nn::TensorFile;

constexpr std::string_view kind = "generated reservoir";
constexpr int version = 1;
constexpr int most_wells = 10'000;

/// An array whose values must lie in a range, in SI.
template <class Item>
std::vector<Item> get_within(const TensorFile& file, const std::string& name,
                             const TensorFile::Shape& shape, double least, double most) {
  std::vector<Item> values = file.get<Item>(name, shape);
  for (const Item value : values) {
    if (value >= least && value <= most) continue;
    file.refuse(fmt::format("{} holds {}; expected {} to {}", name, value, least, most));
  }
  return values;
}

Grid read_grid(const TensorFile& file) {
  Grid grid;
  copy(get_within<double>(file, "pore_volume", {TensorFile::any}, 1e-12, 1e12), grid.pore_volume);
  const Index cells = grid.cell_count();
  grid.depth.assign(cells, 0.0);
  grid.porosity = get_within<float>(file, "porosity", {cells}, 0.0, 1.0);
  grid.permeability = get_within<float>(file, "permeability", {cells}, 0.0, 1.0);
  const auto position = get_within<float>(file, "position", {cells, 2}, -1e9, 1e9);
  for (Index i = 0; i < cells; ++i) grid.position.push_back({position[2 * i], position[2 * i + 1]});

  const auto ends = get_within<Index>(file, "faces", {TensorFile::any, 2}, 0, cells - 1);
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    const bool rising =
        i == 0 || std::pair(ends[i - 2], ends[i - 1]) < std::pair(ends[i], ends[i + 1]);
    if (ends[i] >= ends[i + 1] || !rising) {
      file.refuse(
          fmt::format("face {} is out of order; expected sorted pairs, lower cell first", i / 2));
    }
    grid.faces.push_back({ends[i], ends[i + 1]});
  }
  copy(get_within<double>(file, "transmissibility", {std::ssize(grid.faces)}, 1e-40, 1.0),
       grid.transmissibility);
  const std::vector<Index> part = compartments(cells, grid.faces);
  if (cells < 2 || std::ranges::max(part) > 0) file.refuse("its cells do not form one piece");
  return grid;
}

std::vector<WellPatch> read_wells(const TensorFile& file, Index cells) {
  const auto injector = get_within<Index>(file, "injector", {TensorFile::any}, 0, 1);
  const auto count = std::ssize(injector);
  if (count < 1 || count > most_wells) {
    file.refuse(fmt::format("has {} wells; expected 1 to {}", count, most_wells));
  }
  std::vector<WellPatch> wells;
  wells.reserve(count);
  for (const Index injects : injector) {
    wells.push_back({file.text(fmt::format("well.{}", wells.size())), injects == 1, {}});
  }
  const auto owner =
      get_within<Index>(file, "well_of_cell", {cells}, no_index, static_cast<double>(count - 1));
  for (Index cell = 0; cell < cells; ++cell) {
    if (owner[cell] != no_index) wells[owner[cell]].cells.push_back(cell);
  }
  for (const WellPatch& well : wells) {
    if (well.cells.empty()) file.refuse(fmt::format("the well {} has no cells", well.name));
  }
  return wells;
}

std::vector<std::vector<double>> read_controls(const TensorFile& file,
                                               std::span<const WellPatch> wells) {
  const auto all =
      get_within<double>(file, "controls", {TensorFile::any, std::ssize(wells)}, 0.0, 1e3);
  if (all.empty()) file.refuse("has no time steps");
  std::vector<std::vector<double>> controls;
  for (std::size_t first = 0; first < all.size(); first += wells.size()) {
    controls.emplace_back(&all[first], &all[first] + wells.size());
    bool produces = false;
    for (std::size_t well = 0; well < wells.size(); ++well) {
      produces |= !wells[well].injector && all[first + well] > 0.0;
    }
    if (!produces) file.refuse(fmt::format("no producer is open in step {}", controls.size()));
  }
  return controls;
}

}  // namespace

bool is_reservoir_file(const std::filesystem::path& path) {
  return TensorFile::recognise(path);
}

TensorFile to_tensors(const Reservoir& reservoir) {
  const Grid& grid = reservoir.grid;
  TensorFile file(kind, version);
  file.set_text("suite", reservoir.suite);
  file.set_text("seed", std::to_string(reservoir.seed));
  file.set_number("time_step", reservoir.time_step);
  file.put<double>("pore_volume", grid.pore_volume);
  file.put<float>("porosity", grid.porosity);
  file.put<float>("permeability", grid.permeability);
  file.put<double>("transmissibility", grid.transmissibility);

  std::vector<float> position;
  for (const auto [x, y] : grid.position) position.insert(position.end(), {x, y});
  file.put<float>("position", position, {grid.cell_count(), 2});
  std::vector<Index> ends;
  for (const auto [from, to] : grid.faces) ends.insert(ends.end(), {from, to});
  file.put<Index>("faces", ends, {std::ssize(grid.faces), 2});

  std::vector<Index> injector, owner(grid.cell_count(), no_index);
  for (Index well = 0; well < std::ssize(reservoir.wells); ++well) {
    file.set_text(fmt::format("well.{}", well), reservoir.wells[well].name);
    injector.push_back(reservoir.wells[well].injector ? 1 : 0);
    for (const Index cell : reservoir.wells[well].cells) owner[cell] = well;
  }
  file.put<Index>("injector", injector);
  file.put<Index>("well_of_cell", owner);
  std::vector<double> controls;
  for (const auto& step : reservoir.controls)
    controls.insert(controls.end(), step.begin(), step.end());
  file.put<double>("controls", controls, {reservoir.step_count(), std::ssize(injector)});
  return file;
}

Reservoir reservoir_from(const TensorFile& file) {
  file.expect(kind, version);
  Reservoir reservoir;
  reservoir.suite = file.text("suite");
  const std::string& seed = file.text("seed");
  std::from_chars(seed.data(), seed.data() + seed.size(), reservoir.seed);
  reservoir.time_step = file.number("time_step");
  if (reservoir.time_step < 1.0 || reservoir.time_step > 1e9) {
    file.refuse(fmt::format("time_step is {} s; expected 1 to 1e9", reservoir.time_step));
  }
  reservoir.grid = read_grid(file);
  reservoir.graph = std::make_shared<Graph>(reservoir.grid.cell_count(), reservoir.grid.faces);
  reservoir.wells = read_wells(file, reservoir.grid.cell_count());
  reservoir.controls = read_controls(file, reservoir.wells);
  return reservoir;
}

void write_reservoir(const std::filesystem::path& path, const Reservoir& reservoir) {
  to_tensors(reservoir).write(path);
}

Reservoir read_reservoir(const std::filesystem::path& path) {
  return reservoir_from(TensorFile::read(path));
}

}  // namespace porograph
