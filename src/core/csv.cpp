#include "core/csv.hpp"

#include <fmt/core.h>

#include <cmath>
#include <iterator>

namespace porograph {

CsvWriter::CsvWriter(const std::vector<std::string>& header) : columns_(header.size()) {
  for (const std::string& name : header) *this << name;
}

CsvWriter& CsvWriter::operator<<(std::string_view text) {
  const bool quoted = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  if (quoted) text_ += '"';
  if (text.find_first_of("=+-@\t\r") == 0) text_ += '\'';
  for (const char letter : text) text_.append(letter == '"' ? 2 : 1, letter);
  if (quoted) text_ += '"';
  return end_cell();
}

CsvWriter& CsvWriter::operator<<(double number) {
  if (std::isfinite(number)) fmt::format_to(std::back_inserter(text_), "{}", number + 0.0);
  return end_cell();
}

CsvWriter& CsvWriter::end_cell() {
  text_ += ++cells_ % columns_ == 0 ? '\n' : ',';
  return *this;
}

}  // namespace porograph
