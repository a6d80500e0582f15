#include "model/face_layout.hpp"

namespace porograph {

constexpr auto no_axis = static_cast<std::uint32_t>(FaceKind::non_neighbour);

FaceKind kind_of(const Edge& face, const CartesianLayout& layout) {
  const Index nx = layout.size[0];
  const Index layer = nx * layout.size[1];
  const Index from = layout.box_index[face.from];
  const Index gap = layout.box_index[face.to] - from;
  if (gap == 1 && from % nx + 1 < nx) return FaceKind::i;
  if (gap == nx && from % layer + nx < layer) return FaceKind::j;
  if (gap % layer != 0) return FaceKind::non_neighbour;
  // Cells are neighbours across layers that are pinched out.
  for (Index at = from + layer; at < from + gap; at += layer) {
    if (std::ranges::binary_search(layout.box_index, at)) return FaceKind::non_neighbour;
  }
  return FaceKind::k;
}

FaceLayout::FaceLayout(const Grid& grid) : cell_count_(grid.cell_count()) {
  slots_.reserve(grid.faces.size());
  for (const Edge& face : grid.faces) {
    const auto axis = static_cast<std::uint32_t>(kind_of(face, *grid.layout));
    const std::uint32_t position = axis == no_axis ? non_neighbours_.size() : face.from;
    slots_.push_back({axis, position});
    if (axis == no_axis) non_neighbours_.push_back(face);
  }
}

std::vector<CellField> FaceLayout::zeros(const std::array<std::string, 4>& names) const {
  std::vector<CellField> result;
  result.reserve(names.size());
  for (std::size_t axis = 0; axis < no_axis; ++axis)
    result.push_back({names[axis], std::vector<float>(cell_count_)});
  if (!non_neighbours_.empty())
    result.push_back({names[no_axis], std::vector<float>(non_neighbours_.size())});
  return result;
}

}  // namespace porograph
