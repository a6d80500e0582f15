#include "report/cell_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace porograph::report {
namespace {

constexpr std::size_t most_mesh_cells = 60'000;
constexpr std::uint8_t gap_code = 255;
constexpr double top_code = 254.0;

/// The mean distance between neighbours along j over that along i, from a sample of the faces.
double cell_aspect(const Grid& grid, const CartesianLayout& layout) {
  std::array<double, 2> length{}, count{};
  const std::size_t step = grid.faces.size() / 2000 + 1;
  for (std::size_t face = 0; face < grid.faces.size(); face += 1 + face * 7919 % (2 * step)) {
    const auto [from, to] = grid.faces[face];
    const auto a = layout.ijk(from);
    const auto b = layout.ijk(to);
    if (a[2] != b[2] || std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) != 1) continue;
    const int axis = a[0] == b[0] ? 1 : 0;
    length[axis] += std::hypot(grid.position[from][0] - grid.position[to][0],
                               grid.position[from][1] - grid.position[to][1]);
    ++count[axis];
  }
  return length[0] > 0.0 && length[1] > 0.0 ? length[1] / count[1] * count[0] / length[0] : 1.0;
}

}  // namespace

CellMap::CellMap(const Grid& grid, std::size_t frame_count) : grid_(&grid) {
  const std::size_t most = std::max<std::size_t>(1, value_budget / std::max(frame_count, 2UL));
  if (grid.layout) {
    sample_box(most);
  } else {
    sample_mesh(std::min(most, most_mesh_cells));
  }
}

void CellMap::sample_box(std::size_t most) {
  const CartesianLayout& layout = *grid_->layout;
  size_ = layout.size;
  if (!grid_->position.empty()) aspect_ = cell_aspect(*grid_, layout);

  // Thin the axis that keeps the most places, until both the cells and their mask fit.
  std::array<Index, 3> kept = size_;
  const auto places = [&] { return static_cast<double>(kept[0]) * kept[1] * kept[2]; };
  const double filled = grid_->cell_count() / places();
  while (places() * filled > static_cast<double>(most) || places() > value_budget) {
    const auto axis = std::ranges::max_element(kept) - kept.begin();
    ++stride_[axis];
    kept[axis] = (size_[axis] + stride_[axis] - 1) / stride_[axis];
  }

  active_.resize((static_cast<std::size_t>(places()) + 7) / 8);
  const bool whole = kept == size_;
  for (Index cell = 0; cell < grid_->cell_count(); ++cell) {
    Index place = layout.box_index[cell];
    if (!whole) {
      const auto [i, j, k] = layout.ijk(cell);
      if (i % stride_[0] != 0 || j % stride_[1] != 0 || k % stride_[2] != 0) continue;
      place = i / stride_[0] + kept[0] * (j / stride_[1] + kept[1] * (k / stride_[2]));
    }
    active_[place / 8] |= 1U << (place % 8);
    shown_.push_back(cell);
  }
}

void CellMap::sample_mesh(std::size_t most) {
  stride_[0] = static_cast<Index>((grid_->position.size() + most - 1) / most);
  for (std::size_t cell = 0; cell < grid_->position.size(); cell += stride_[0]) {
    shown_.push_back(static_cast<Index>(cell));
    centres_.insert(centres_.end(), grid_->position[cell].begin(), grid_->position[cell].end());
  }
}

void CellMap::add(const Field& field, const std::string& date, std::span<const double> values,
                  double unit) {
  const std::size_t number = std::ranges::find(fields_, field.name, &Field::name) - fields_.begin();
  if (number == fields_.size()) fields_.emplace_back();
  fields_[number] = field;

  std::vector<float> scaled(shown_.size());
  const double factor = 1.0 / unit;
  std::ranges::transform(shown_, scaled.begin(), [&](Index cell) { return values[cell] * factor; });
  if (field.log) {
    for (float& value : scaled) value = std::log2(value);
  }

  float low = std::numeric_limits<float>::max();
  float high = -low;
#pragma omp simd reduction(min : low) reduction(max : high)
  for (std::size_t i = 0; i < scaled.size(); ++i) {
    const bool finite = std::isfinite(scaled[i]);
    low = std::min(low, finite ? scaled[i] : std::numeric_limits<float>::max());
    high = std::max(high, finite ? scaled[i] : std::numeric_limits<float>::lowest());
  }
  if (!field.categories.empty()) low = 0.0F, high = top_code;

  const float codes_per_unit = high > low ? top_code / (high - low) : 0.0;
  std::vector<std::uint8_t> codes(scaled.size());
  std::ranges::transform(scaled, codes.begin(), [&](float value) {
    const float code = (value - low) * codes_per_unit + 0.5F;
    return static_cast<std::uint8_t>(code >= 0.0F && code < gap_code ? code : gap_code);
  });
  frames_.push_back({number, date, low, high, std::move(codes)});
}

void CellMap::add_well(const std::string& name, bool injector, std::span<const Index> cells) {
  Well well{name, injector, {}};
  for (const Index cell : cells) {
    if (grid_->layout) {
      const auto [i, j, k] = grid_->layout->ijk(cell);
      well.path.push_back({1.0 * i, 1.0 * j, 1.0 * k});
    } else if (!grid_->position.empty()) {
      well.path.push_back({grid_->position[cell][0], grid_->position[cell][1], 0.0});
    }
  }
  if (!well.path.empty()) wells_.push_back(std::move(well));
}

}  // namespace porograph::report
