#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace porograph {

/// Builds an RFC 4180 table, a cell at a time.
class CsvWriter {
 public:
  explicit CsvWriter(const std::vector<std::string>& header);

  /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
  CsvWriter& operator<<(std::string_view text);
  /// The shortest digits that read back exactly; NaN and infinities are empty.
  CsvWriter& operator<<(double number);

  const std::string& text() const { return text_; }

 private:
  CsvWriter& end_cell();

  std::string text_;
  std::size_t columns_;
  std::size_t cells_ = 0;
};

}  // namespace porograph
