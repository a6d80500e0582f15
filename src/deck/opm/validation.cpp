#include "deck/opm/validation.hpp"

#include <fmt/core.h>

#include <utility>

#include "deck/keywords.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

struct Range {
  double low;
  double high;
  std::string_view text;
  bool holds(double value) const { return value >= low && value <= high; }
};
constexpr double huge = 1e30;
constexpr Range finite{-huge, huge, "a number within 1e30 of 0"};
constexpr Range positive{1e-30, huge, "more than 0"};
constexpr Range not_negative{0.0, huge, "0 or more"};
constexpr Range fraction{0.0, 1.0, "0 to 1"};
constexpr Range share{1e-30, 1.0, "more than 0 and at most 1"};
constexpr Range table_count{1.0, deck_limits::tables, "1 to 10000, which is the limit"};
constexpr Range step_length{1e-7, 1e6, "1e-7 to 1e6 days"};
constexpr Range day{1.0, 31.0, "1 to 31"};
constexpr Range year{1.0, 9999.0, "1 to 9999"};
constexpr Range slices{-20.0, 20.0, "-20 to 20"};

/// Items are counted from 1.
struct ItemRange {
  std::string_view keywords;
  std::size_t first;
  std::size_t last;
  Range range;
};
constexpr ItemRange item_ranges[] = {{"DIMENS", 1, 3, positive},
                                     {"TABDIMS", 1, 2, table_count},
                                     {"EQLDIMS", 1, 1, table_count},
                                     {"PVTW PVCDO", 2, 2, positive},
                                     {"PVTW PVCDO", 3, 3, not_negative},
                                     {"PVTW PVCDO", 4, 4, positive},
                                     {"DENSITY", 1, 2, positive},
                                     {"ROCK RESTART", 2, 2, not_negative},
                                     {"EQUIL", 2, 2, positive},
                                     {"EQUIL", 9, 9, slices},
                                     {"MULTFLT MULTREGP", 2, 2, not_negative},
                                     {"MULTREGT", 3, 3, not_negative},
                                     {"NNC EDITNNC", 7, 7, not_negative},
                                     {"AQUFETP", 4, 6, positive},
                                     {"AQUCT", 4, 4, positive},
                                     {"AQUCT", 5, 5, share},
                                     {"AQUCT", 6, 11, positive},
                                     {"AQUANCON", 9, 10, not_negative},
                                     {"COMPDAT", 8, 9, not_negative},
                                     {"WCONPROD", 4, 9, not_negative},
                                     {"WCONINJE", 5, 7, not_negative},
                                     {"WCONHIST", 4, 6, not_negative},
                                     {"WCONINJH", 4, 5, not_negative},
                                     {"WELTARG WTMULT WTRACER", 3, 3, not_negative},
                                     {"WEFAC GEFAC", 2, 2, fraction},
                                     {"WPIMULT", 2, 2, not_negative},
                                     {"WECON", 2, 2, not_negative},
                                     {"WECON", 4, 4, not_negative},
                                     {"GCONINJE", 4, 7, not_negative},
                                     {"TSTEP", 1, 1, step_length},
                                     {"DATES START", 1, 1, day},
                                     {"DATES START", 3, 3, year}};

/// Items that have no default, counted from 1.
constexpr std::pair<std::string_view, std::string_view> needed_items[] = {
    {"DIMENS DATES WTMULT WELTARG WTRACER", "1 2 3"},
    {"WELSPECS", "1 2 3 4"},
    {"COMPDAT", "1 4 5"},
    {"WCONINJE", "1 2 4"},
    {"WCONINJH GCONINJE TRACER MULTFLT EQUALS ADD MULTIPLY COPY", "1 2"},
    {"WCONPROD WCONHIST WELOPEN WEFAC GEFAC WPIMULT WECON GCONPROD WGRUPCON GRUPTREE", "1"},
    {"MINVALUE MAXVALUE EQUALREG ADDREG MULTIREG OPERATE OPERATER", "1"},
    {"COPYREG RESTART", "1 2"},
    {"OPERATER", "4"},
    {"OPERATE", "9"},
    {"EQUIL", "2"},
    {"AQUFETP", "1 2 4 5 6"},
    {"AQUCT", "1 2 4 6 7 8"},
    {"AQUANCON FAULTS", "1 2 3 4 5 6 7 8"}};

enum class Order { rises, never_falls, never_rises, any };
struct Column {
  std::string_view name;
  Range range;
  Order order;
};

std::vector<Column> columns_of(std::string_view keyword) {
  constexpr Column saturation{"saturation", fraction, Order::rises};
  constexpr Column rising{"relative permeability", fraction, Order::never_falls};
  constexpr Column falling{"oil relative permeability", fraction, Order::never_rises};
  constexpr Column capillary{"capillary pressure", finite, Order::never_rises};
  if (keyword == "SWOF") return {saturation, rising, falling, capillary};
  if (keyword == "SWFN") return {saturation, rising, capillary};
  if (keyword == "SOF2") return {saturation, rising};
  if (keyword == "SOF3") return {saturation, rising, rising};
  if (keyword == "PVDO") {
    return {{"pressure", not_negative, Order::rises},
            {"volume factor", positive, Order::never_rises},
            {"viscosity", positive, Order::any}};
  }
  if (keyword == "AQUTAB") {
    return {{"time", not_negative, Order::rises}, {"pressure", not_negative, Order::never_falls}};
  }
  if (keyword.starts_with("TVDP")) {
    return {{"depth", finite, Order::rises}, {"concentration", not_negative, Order::any}};
  }
  return {};
}

std::string_view disorder(Order order, double before, double value) {
  if (order == Order::rises && value <= before) return "must rise";
  if (order == Order::never_falls && value < before) return "must not fall";
  if (order == Order::never_rises && value > before) return "must not rise";
  return {};
}

Range range_of_array(std::string_view name) {
  if (has_word("PORO SWAT SGAS SWATINIT SWL SWCR SWU SOWCR KRW KRO KRWR KRORW", name))
    return fraction;
  if (has_word("TOPS PCW", name)) return finite;
  return name == "PRESSURE" ? positive : not_negative;
}

}  // namespace

void check_item(std::string_view keyword, std::size_t position, std::string_view item, double value,
                const Source& source) {
  Range range = finite;
  for (const ItemRange& rule : item_ranges) {
    const bool covers = position + 1 >= rule.first && position < rule.last;
    if (covers && has_word(rule.keywords, keyword)) range = rule.range;
  }
  if (range.holds(value)) return;
  source.fail(fmt::format("{} item {} ({}) is {}; expected {}", keyword, position + 1, item, value,
                          range.text));
}

void check_needed(std::string_view keyword, std::size_t position, std::string_view item,
                  const Source& source) {
  const char digit = static_cast<char>('1' + std::min<std::size_t>(position, 9));
  for (const auto& [keywords, items] : needed_items) {
    if (items.find(digit) == std::string_view::npos || !has_word(keywords, keyword)) continue;
    source.fail(
        fmt::format("{} item {} ({}) has no default; give a value", keyword, position + 1, item));
  }
}

void check_table(std::string_view keyword, std::size_t table, const Opm::DeckItem& values,
                 const Source& source) {
  const std::vector<Column> columns = columns_of(keyword);
  if (columns.empty()) return;
  const std::string name = fmt::format("{} table {}", keyword, table + 1);
  if (values.data_size() % columns.size() != 0 || (values.data_size() == 0 && table == 0)) {
    source.fail(fmt::format("{} has {} values; expected rows of {}", name, values.data_size(),
                            columns.size()));
  }
  std::vector<std::optional<double>> last(columns.size());
  for (std::size_t n = 0; n < values.data_size(); ++n) {
    if (values.defaultApplied(n)) continue;
    const Column& column = columns[n % columns.size()];
    const double value = values.get<double>(n);
    const std::optional<double> before = std::exchange(last[n % columns.size()], value);
    const std::string_view fault = before ? disorder(column.order, *before, value) : "";
    if (column.range.holds(value) && fault.empty()) continue;
    source.fail(fmt::format(
        "{}, row {}: the {} is {}{}", name, n / columns.size() + 1, column.name, value,
        fault.empty() ? fmt::format("; expected {}", column.range.text)
                      : fmt::format(" after {}; it {} down the table", *before, fault)));
  }
}

void check_array(const std::string& name, std::span<const double> values, double unit,
                 FunctionRef<std::array<int, 3>(std::size_t)> cell, std::string_view place) {
  const Range range = range_of_array(name);
  const auto bad = std::ranges::find_if(values, [&](double value) { return !range.holds(value); });
  if (bad == values.end()) return;
  const bool percent = range.high == 1.0 && *bad > 1.0 && *bad <= 100.0;
  throw InputError(fmt::format("{}: {} is {:g} in cell {}; expected {}{}", place, name, *bad / unit,
                               cell_name(cell(bad - values.begin())), range.text,
                               percent ? ". If these are percentages, divide by 100." : ""));
}

}  // namespace porograph::deck
