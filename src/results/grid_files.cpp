#include "results/grid_files.hpp"

#include "core/parallel.hpp"
#include "model/face_layout.hpp"
#include "results/fluid_tables.hpp"
#include "results/headers.hpp"

namespace porograph {
namespace {

void write_geometry(const std::filesystem::path& path, const Case& model,
                    const GridDescription& description, const FaceLayout& faces) {
  const CartesianLayout& layout = *model.grid.layout;
  const auto [nx, ny, nz] = layout.size;
  const auto header = [](std::initializer_list<std::pair<int, int>> items, std::size_t size) {
    std::vector<int> values(size);
    for (const auto& [item, value] : items) values[item] = value;
    return values;
  };
  EclipseFile file(path);
  file.write("FILEHEAD", header({{0, 3}, {1, 2007}, {6, 1}}, 100));
  if (!description.map_units.empty())
    file.write("MAPUNITS", std::array{description.map_units.substr(0, 8)});
  if (!description.map_axes.empty()) file.write("MAPAXES", description.map_axes);
  file.write("GRIDUNIT",
             std::array<std::string, 2>{unit_code(model.units) == 2 ? "FEET" : "METRES", ""});
  file.write("GRIDHEAD", header({{0, 1}, {1, nx}, {2, ny}, {3, nz}, {24, 1}, {25, 1}}, 100));
  file.write("COORD", description.pillars);
  file.write("ZCORN", description.corner_depths);
  std::vector<int> active(nx * ny * nz);
  for (const Index at : layout.box_index) active[at] = 1;
  file.write("ACTNUM", active);
  file.write("ENDGRID", std::span<const int>());

  std::vector<int> from;
  std::vector<int> to;
  for (const Edge& face : faces.non_neighbours()) {
    from.push_back(layout.box_index[face.from] + 1);
    to.push_back(layout.box_index[face.to] + 1);
  }
  if (!from.empty()) {
    file.write("NNCHEAD", header({{0, static_cast<int>(from.size())}}, 10));
    file.write("NNC1", from);
    file.write("NNC2", to);
  }
  file.close();
}

void write_properties(const std::filesystem::path& path, const Case& model,
                      const GridDescription& description, std::span<const CellField> extra,
                      const FaceLayout& faces) {
  const Grid& grid = model.grid;
  const auto [nx, ny, nz] = grid.layout->size;
  EclipseFile file(path);
  write_headers(file, model, 0.0, 0);
  std::vector<float> volume(nx * ny * nz);
  std::vector<float> depth(grid.cell_count());
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    volume[grid.layout->box_index[cell]] =
        grid.pore_volume[cell] / model.units.reservoir_volume.size;
    depth[cell] = grid.depth[cell] / model.units.length.size;
  }
  file.write("PORV", volume);
  file.write("DEPTH", depth);
  file.write("PORO", grid.porosity);
  for (const CellField& field : description.properties) file.write(field.name, field.values);

  const double unit = transmissibility_unit(model.units);
  for (const CellField& field :
       faces.fields({"TRANX", "TRANY", "TRANZ", "TRANNNC"},
                    [&](std::size_t face) { return grid.transmissibility[face] / unit; })) {
    file.write(field.name, field.values);
  }
  write_fluid_tables(file, model);
  for (const RegionField& field : description.regions) file.write(field.name, field.numbers);
  for (const CellField& field : extra) file.write(field.name, field.values);
  file.close();
}

}  // namespace

void write_grid_files(const std::filesystem::path& folder, const Case& model,
                      const GridDescription& description, std::span<const CellField> extra) {
  const FaceLayout faces(model.grid);
  at_once(
      [&] { write_properties(folder / (model.name + ".INIT"), model, description, extra, faces); },
      [&] { write_geometry(folder / (model.name + ".EGRID"), model, description, faces); });
}

}  // namespace porograph
