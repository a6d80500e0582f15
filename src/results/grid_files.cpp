#include "results/grid_files.hpp"

#include "results/fluid_tables.hpp"
#include "results/headers.hpp"

namespace porograph {
namespace {

void write_geometry(const std::filesystem::path& path, const Case& model,
                    const GridDescription& description, std::span<const FaceKind> kinds) {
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
  for (std::size_t face = 0; face < kinds.size(); ++face) {
    if (kinds[face] != FaceKind::non_neighbour) continue;
    from.push_back(layout.box_index[model.grid.faces[face].from] + 1);
    to.push_back(layout.box_index[model.grid.faces[face].to] + 1);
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
                      std::span<const FaceKind> kinds) {
  const Grid& grid = model.grid;
  const auto [nx, ny, nz] = grid.layout->size;
  EclipseFile file(path);
  write_headers(file, model, 0);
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
       face_fields(grid, kinds, {"TRANX", "TRANY", "TRANZ", "TRANNNC"},
                   [&](std::size_t face) { return grid.transmissibility[face] / unit; })) {
    file.write(field.name, field.values);
  }
  write_fluid_tables(file, model);
for (const RegionField& field : description.regions) file.write(field.name, field.numbers);
  for (const CellField& field : extra) file.write(field.name, field.values);
  file.close();
}

}  // namespace

std::vector<FaceKind> face_kinds(const Grid& grid) {
  const CartesianLayout& layout = *grid.layout;
  const Index nx = layout.size[0];
  const Index layer = nx * layout.size[1];
  std::vector<FaceKind> kinds;
  kinds.reserve(grid.faces.size());
  for (const Edge& face : grid.faces) {
    const Index from = layout.box_index[face.from];
    const Index gap = layout.box_index[face.to] - from;
    FaceKind kind = FaceKind::non_neighbour;
    if (gap == 1 && from % nx + 1 < nx) {
      kind = FaceKind::i;
    } else if (gap == nx && from % layer + nx < layer) {
      kind = FaceKind::j;
    } else if (gap % layer == 0) {  // Also across layers that are pinched out.
      kind = FaceKind::k;
      for (Index at = from + layer; at < from + gap; at += layer) {
        if (std::ranges::binary_search(layout.box_index, at)) kind = FaceKind::non_neighbour;
      }
    }
    kinds.push_back(kind);
  }
  return kinds;
}

std::vector<CellField> face_fields(const Grid& grid, std::span<const FaceKind> kinds,
                                   const std::array<std::string, 4>& names,
                                   FunctionRef<double(std::size_t)> value) {
  std::vector<CellField> fields;
  for (const std::string& name : names) {
    fields.push_back({name, std::vector<float>(fields.size() < 3 ? grid.cell_count() : 0)});
  }
  for (std::size_t face = 0; face < kinds.size(); ++face) {
    std::vector<float>& values = fields[static_cast<int>(kinds[face])].values;
    (kinds[face] == FaceKind::non_neighbour ? values.emplace_back()
                                            : values[grid.faces[face].from]) = value(face);
  }
  if (fields.back().values.empty()) fields.pop_back();
  return fields;
}

void write_grid_files(const std::filesystem::path& folder, const Case& model,
                      const GridDescription& description, std::span<const CellField> extra) {
  const std::vector<FaceKind> kinds = face_kinds(model.grid);
  write_geometry(folder / (model.name + ".EGRID"), model, description, kinds);
  write_properties(folder / (model.name + ".INIT"), model, description, extra, kinds);
}

}  // namespace porograph
