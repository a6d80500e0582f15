#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/function_ref.hpp"
#include "deck/opm/input.hpp"
#include "deck/opm/source.hpp"

// Values that no reservoir can have. Each check throws InputError with the keyword and the place.
namespace porograph::deck {

/// One item of a record, counted from 0, in the deck's units.
void check_item(std::string_view keyword, std::size_t position, std::string_view item, double value,
                const Source& source);

/// An item that was left out.
void check_needed(std::string_view keyword, std::size_t position, std::string_view item,
                  const Source& source);

/// The range and the order of the columns of one table, counted from 0.
void check_table(std::string_view keyword, std::size_t table, const Opm::DeckItem& values,
                 const Source& source);

/// A cell array whose values are in units of size `unit`; `cell` gives a value's cell.
void check_array(const std::string& name, std::span<const double> values, double unit,
                 FunctionRef<std::array<int, 3>(std::size_t)> cell, std::string_view place);

}  // namespace porograph::deck
