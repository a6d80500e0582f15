#pragma once

#include <nanobind/stl/string.h>

#include "convert.hpp"
#include "report/page.hpp"

namespace porograph::python {

using Columns = nb::typed<nb::dict, nb::str, nb::typed<nb::list, nb::any>>;

inline Columns columns_of(const report::Table& table) {
  Columns columns;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    nb::list values;
    for (const auto& row : table.rows) {
      const auto* number = std::get_if<double>(&row[column]);
      values.append(number ? nb::cast(*number) : text(std::get<std::string>(row[column])));
    }
    columns[text(table.header[column])] = values;
  }
  return columns;
}

}  // namespace porograph::python
