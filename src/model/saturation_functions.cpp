#include "model/saturation_functions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace porograph {

SaturationTable::SaturationTable(std::vector<Row> rows) : rows_(std::move(rows)) {
  constexpr std::size_t most_rows = 60000;
  if (rows_.empty() || rows_.size() > most_rows) {
    throw InputError(
        fmt::format("a saturation table has {} rows; expected 1 to {}", rows_.size(), most_rows));
  }
  segments_.push_back({-1.0, {rows_.front().value, {}}});
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const Row& low = rows_[row];
    SaturationValues slope;
    if (row + 1 < rows_.size()) {
      const Row& high = rows_[row + 1];
      const double inverse = 1.0 / (high.saturation - low.saturation);
      slope = {inverse * (high.value.permeability - low.value.permeability),
               inverse * (high.value.capillary_pressure - low.value.capillary_pressure)};
    }
    segments_.push_back({low.saturation, {low.value, slope}});
  }
  segments_.push_back({HUGE_VAL, {}});

  std::uint16_t segment = 0;
  for (int bin = 0; bin <= bins; ++bin) {
    while (segments_[segment + 1].start <= static_cast<double>(bin) / bins) ++segment;
    first_segment_.push_back(segment);
  }
}

bool SaturationFunctions::has_capillary_pressure() const {
  return std::ranges::any_of(tables, [](const SaturationTable& table) {
    return std::ranges::any_of(table.rows(), [](const SaturationTable::Row& row) {
      return row.value.capillary_pressure != 0.0;
    });
  });
}

}  // namespace porograph
