// Cell arrays that the caller gives in place of the deck's, and those that it gets back.
#include <fmt/core.h>

#include <cmath>

#include "deck/opm/reservoir.hpp"
#include "deck/opm/validation.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

constexpr std::string_view rock_arrays =
    "PERMX PERMY PERMZ PORO NTG MULTPV MULTX MULTY MULTZ MULTX- MULTY- MULTZ- "
    "SWATINIT SWL SWCR SWU SOWCR KRW KRO KRWR KRORW PCW";
constexpr std::string_view region_arrays = "SATNUM PVTNUM EQLNUM FIPNUM";
/// These take effect after the deck's own have been worked out.
constexpr std::string_view late_arrays = "PORV TRANX TRANY TRANZ PRESSURE SWAT";
constexpr const char* place = "arrays";

/// opm-common takes connection factors and regions from its own arrays, which it lends as constant.
template <class Value>
void overwrite(const std::vector<Value>& lent, std::span<const Index> places,
               std::span<const double> values) {
  auto& own = const_cast<std::vector<Value>&>(lent);
  for (std::size_t cell = 0; cell < values.size(); ++cell)
    own[places[cell]] = static_cast<Value>(values[cell]);
}

}  // namespace

void Reservoir::replace_arrays(const std::map<std::string, std::vector<double>>& arrays) {
  if (arrays.empty()) return;
  std::map<std::string, std::vector<double>> earlier;
  for (const char* name : {"PORO", "NTG", "MULTPV"})
    earlier[name].assign(values(name).begin(), values(name).end());

  for (const auto& [given_name, given] : arrays) {
    const std::string name = upper(given_name);
    const auto fail = [](const std::string& message) {
      throw InputError(fmt::format("{}: {}", place, message));
    };
    const bool region =
        has_word(region_arrays, name) || (name.starts_with("FIP") && input.has(name));
    if (!region && !has_word(rock_arrays, name) && !has_word(late_arrays, name)) {
      fail(fmt::format("{} cannot be replaced; these can: {} {} {}", name, rock_arrays, late_arrays,
                       region_arrays));
    }
    if (replaced_.contains(name)) fail(name + " is given twice");
    if (std::ssize(given) != cell_count()) {
      fail(fmt::format("{} has {} values; expected {}, one for each active cell", name,
                       given.size(), cell_count()));
    }
    std::vector<double>& values = replaced_[name] = given;
    const double unit = unit_of(name, input);
    for (double& value : values) value *= unit;
    check_array(
        name, values, unit, [&](std::size_t cell) { return ijk(cell); }, place);
    const auto odd =
        std::ranges::find_if(given, [](double v) { return v != std::floor(v) || v > 1e9; });
    if (region && odd != given.end())
      fail(fmt::format("{} holds {:g}; expected the whole number of a region", name, *odd));
    if (region) overwrite(properties.get_int(name), active_index, values);
    if (has_word("PERMX PERMY PERMZ NTG", name))
      overwrite(properties.get_double(name), active_index, values);
  }

  // Pore volumes follow what they are a product of.
  const std::span<const double> own = values("PORV");
  std::vector<double> volume(own.begin(), own.end());
  for (const std::string name : {"PORO", "NTG", "MULTPV"}) {
    const std::span<const double> old = earlier[name];
    for (std::size_t cell = 0; cell < replaced(name).size(); ++cell) {
      const double before = !old.empty() ? old[cell] : name == "PORO" ? 0.0 : 1.0;
      if (before > 0.0) volume[cell] *= replaced(name)[cell] / before;
    }
  }
  const std::vector<double>& final = replaced_.try_emplace("PORV", std::move(volume)).first->second;
  if (const auto none = std::ranges::find(final, 0.0); none != final.end()) {
    throw InputError(
        fmt::format("{}: PORO, NTG, MULTPV or PORV leaves cell {} no pore volume; the "
                    "deck's active cells must stay so",
                    place, cell_name(ijk(static_cast<Index>(none - final.begin())))));
  }
  for (const auto& [name, values] : replaced_) {
    if (name != "PORV" && has_word(late_arrays, name)) continue;
    checked_[name] = values;
    input.places[name] = place;
  }
}

std::span<const double> Reservoir::replaced(const std::string& name) const {
  const auto found = replaced_.find(name);
  return found == replaced_.end() ? std::span<const double>() : found->second;
}

CellArrays keep_arrays(const Reservoir& reservoir, const GridDescription& description) {
  CellArrays arrays;
  const auto keep = [&](const std::string& name, const auto& given, double unit) {
    const bool even = std::ranges::count(given, given[0]) == std::ssize(given);
    std::vector<double> values(given.begin(), even ? given.begin() + 1 : given.end());
    for (double& value : values) value /= unit;
    const auto twin =
        std::ranges::find_if(arrays, [&](auto& kept) { return *kept.second == values; });
    arrays.emplace(name, twin != arrays.end()
                             ? twin->second
                             : std::make_shared<const std::vector<double>>(std::move(values)));
  };
  for (const std::string& name : split(rock_arrays, ' ')) {
    const std::span<const double> values = reservoir.values(name);
    if (!values.empty()) {
      keep(name, values, unit_of(name, reservoir.input));
    } else if (name == "NTG" || name.starts_with("MULT")) {
      keep(name, std::array{1.0}, 1.0);
    }
  }
  keep("ACTNUM", std::array{1.0}, 1.0);
  for (const CellField& field : description.properties) {
    if (!arrays.contains(field.name)) keep(field.name, field.values, 1.0);
  }
  for (const RegionField& field : description.regions) keep(field.name, field.numbers, 1.0);
  for (const char* name : {"MULTNUM", "FLUXNUM", "OPERNUM"}) {
    if (reservoir.input.has(name))
      keep(name, reservoir.select(reservoir.properties.get_int(name)), 1.0);
  }
  return arrays;
}

}  // namespace porograph::deck
