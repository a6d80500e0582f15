#include "results/vtk_file.hpp"

#include <bit>
#include <cerrno>
#include <cstdint>
#include <numeric>
#include <system_error>

#include "model/cell_corners.hpp"

namespace porograph {
namespace {

constexpr int vertex_type = 1;
constexpr int hexahedron_type = 12;
/// VTK goes round the bottom face and then round the top.
constexpr std::array<int, 8> corner_order{4, 5, 7, 6, 0, 1, 3, 2};

/// Whether i, j and up make a left-handed set, judged by the sum over a sample of the cells.
bool is_left_handed(const Grid& grid, const GridDescription& description) {
  double area = 0.0;
  for (Index cell = 0; cell < grid.cell_count(); cell += grid.cell_count() / 100 + 1) {
    const auto at = cell_corners(description, grid.layout->size, grid.layout->ijk(cell));
    area += (at[1][0] - at[0][0]) * (at[2][1] - at[0][1]) -
            (at[1][1] - at[0][1]) * (at[2][0] - at[0][0]);
  }
  return area < 0.0;
}

}  // namespace

template <class Group>
void VtkFile::write(std::size_t count, const Group& group) {
  constexpr std::size_t groups_at_once = 4096;
  std::vector<std::uint32_t> buffer(groups_at_once * group(0).size());
  for (std::size_t n = 0; n < count;) {
    std::uint32_t* next = buffer.data();
    for (const std::size_t end = std::min(count, n + groups_at_once); n < end; ++n) {
      for (const auto value : group(n))
        *next++ = __builtin_bswap32(std::bit_cast<std::uint32_t>(value));
    }
    stream_.write(reinterpret_cast<const char*>(buffer.data()), 4 * (next - buffer.data()));
  }
  stream_ << '\n';
}

VtkFile::VtkFile(std::filesystem::path path, const Case& model, const GridDescription& description)
    : path_(std::move(path)), stream_(path_, std::ios::binary) {
  const Grid& grid = model.grid;
  const std::size_t cells = grid.cell_count();
  const bool solid = grid.layout && !description.pillars.empty();
  const std::size_t points = solid ? 8 * cells : cells;
  stream_ << "# vtk DataFile Version 3.0\nPorograph\nBINARY\nDATASET UNSTRUCTURED_GRID\n"
          << "POINTS " << points << " float\n";
  if (solid) {
    const int flip = is_left_handed(grid, description) ? 4 : 0;
    write(cells, [&](Index cell) {
      const auto corners = cell_corners(description, grid.layout->size, grid.layout->ijk(cell));
      std::array<float, 24> values{};
      for (std::size_t n = 0; n < 8; ++n) {
        const auto [x, y, depth] = corners[corner_order[n] ^ flip];
        values[3 * n] = x, values[3 * n + 1] = y, values[3 * n + 2] = -depth;
      }
      return values;
    });
  } else {
    const auto unit = static_cast<float>(model.units.length.size);
    write(cells, [&](Index cell) {
      const auto [x, y] = grid.position[cell];
      return std::array{x / unit, y / unit, static_cast<float>(-grid.depth[cell]) / unit};
    });
  }

  stream_ << "CELLS " << cells << ' ' << cells + points << '\n';
  if (solid) {
    write(cells, [](Index cell) {
      std::array<Index, 9> list{8};
      std::iota(list.begin() + 1, list.end(), 8 * cell);
      return list;
    });
  } else {
    write(cells, [](Index cell) { return std::array{1, cell}; });
  }
  stream_ << "CELL_TYPES " << cells << '\n';
  write(cells, [&](Index) { return std::array{solid ? hexahedron_type : vertex_type}; });
  stream_ << "CELL_DATA " << cells << '\n';
}

void VtkFile::add(std::string_view name, std::span<const float> values) {
  stream_ << "FIELD fields 1\n" << name << " 1 " << values.size() << " float\n";
  write(values.size(), [&](std::size_t cell) { return std::array{values[cell]}; });
}

void VtkFile::close() {
  stream_.close();
  if (!stream_)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

}  // namespace porograph
