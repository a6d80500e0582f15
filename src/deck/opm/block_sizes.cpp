#include "deck/opm/block_sizes.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "deck/opm/validation.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {

bool BlockSizes::covers(std::string_view name) {
  return has_word("DX DY DZ TOPS", name);
}

void BlockSizes::assign(const std::string& name, const Box& grid, const Box& box,
                        std::span<const double> values, bool uniform) {
  std::vector<double>& array = arrays_[name];
  array.resize(grid.count(), NAN);
  const std::size_t count = uniform ? box.count() : values.size();
  for (std::size_t n = 0; n < count; n += box.length(0)) {
    const auto [i, j, k] = box.ijk(n);
    double* row = &array[i + grid.length(0) * (j + grid.length(1) * k)];
    for (std::size_t m = 0; m < std::min(box.length(0), count - n); ++m) {
      row[m] = values[uniform ? 0 : n + m];
    }
  }
}

void BlockSizes::move_to(Input& input, const Box& grid) {
  const std::size_t layer = grid.length(0) * grid.length(1);
  for (auto& [name, array] : std::exchange(arrays_, {})) {
    // Layers that are left out repeat the one above; for TOPS, they lie under it.
    const auto is_missing = [](double value) { return std::isnan(value); };
    const auto gap = std::ranges::find_if(array, is_missing);
    const std::size_t given = gap - array.begin();
    if (given < layer || given % layer != 0 || !std::all_of(gap, array.end(), is_missing)) {
      input.fail(
          name, fmt::format("{} has no value in cell {}; give whole layers from the top down", name,
                            cell_name(grid.ijk(given))));
    }
    array.resize(given);
    check_array(
        name, array, 1.0, [&](std::size_t n) { return grid.ijk(n); }, input.place(name));
    Opm::DeckItem item = empty_item(find_keyword(name).rule->define().getRecord(0).get(0), input);
    for (const double value : array) item.push_back(value);
    input.keywords.addKeyword(array_keyword({name, input.path.string(), 0}, std::move(item)));
  }
}

Opm::DeckKeyword array_keyword(const Opm::KeywordLocation& location, Opm::DeckItem values) {
  Opm::DeckKeyword keyword(location, location.keyword);
  keyword.setDataKeyword();
  Opm::DeckRecord record;
  record.addItem(std::move(values));
  keyword.addRecord(std::move(record));
  return keyword;
}

}  // namespace porograph::deck
