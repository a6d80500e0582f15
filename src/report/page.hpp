#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/index.hpp"
#include "model/unit_system.hpp"

// All text is plain text and is shown as it is. A number that is not finite is a gap.
namespace porograph::report {

struct Axis {
  std::string label{};  ///< With its unit.
  bool log = false;
  /// Names for the positions 0, 1, 2...; a series then needs no `x`.
  std::vector<std::string> categories{};
  /// Values are days since this, and are shown as dates.
  std::optional<std::chrono::sys_seconds> start{};
};

enum class Mark { line, dashed, line_and_points, points, bars };

struct Series {
  std::string name{};
  std::vector<double> x{};
  std::vector<double> y{};
  /// An interval about each y, or empty: a fan around a plain line, and whiskers otherwise.
  std::vector<double> low{};
  std::vector<double> high{};
  Mark mark = Mark::line;
  int colour = -1;  ///< In the palette: 0 is blue (water), 1 green (oil). By default the next.
};

struct Chart {
  std::string title{};
  std::string caption{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
};

/// Numbers are shown to four figures. A click on a heading sorts; long tables scroll.
struct Table {
  using Cell = std::variant<std::string, double>;
  std::string title{};
  std::string caption{};
  std::vector<std::string> header{};
  std::vector<std::vector<Cell>> rows{};
};

/// A table coloured by value.
struct Matrix {
  std::string title{};
  std::string caption{};
  std::vector<std::string> rows{};
  std::vector<std::string> columns{};
  std::vector<double> values{};  ///< Row after row.
  bool shares = true;  ///< Percentages, coloured from 0 to 100; or else from 0 to the largest.
};

/// Wells seen from above, with arrows as wide as what they carry.
struct WellMap {
  struct Well {
    std::string name{};
    double x = 0.0;
    double y = 0.0;
    bool injector = false;
  };
  struct Arrow {
    Index from = 0;  ///< In `wells`.
    Index to = 0;
    double value = 0.0;
  };
  std::string title{};
  std::string caption{};
  std::string length_unit{};
  std::string value_unit{};
  std::vector<Well> wells{};
  std::vector<Arrow> arrows{};
};

class CellMap;

/// Shows a figure only while the drop-down list `control` stands at `option`. A section gets one
/// list for each control that its figures name; lists of one name move together.
struct Choice {
  std::string control;
  std::string option;
};
using Choices = std::vector<Choice>;

/// One HTML page that opens offline. Charts and matrices stand two abreast, in the order added.
class Page {
 public:
  explicit Page(std::string_view title, std::string_view subtitle = {});

  /// A paragraph of the plain-language summary on top.
  void summary(std::string_view text);
  /// A large figure under the summary, such as ("Oil produced", "505,000 sm3").
  void headline(std::string_view label, std::string_view value);

  /// Starts a section; what follows goes into it.
  void section(std::string_view title, std::string_view introduction = {});
  void text(std::string_view paragraph, const Choices& when = {});
  void add(const Chart& chart, const Choices& when = {});
  void add(const Table& table, const Choices& when = {});
  void add(const Matrix& matrix, const Choices& when = {});
  void add(const WellMap& map, const Choices& when = {});
  void add(const CellMap& map, const Choices& when = {});

  std::string html() const;

 private:
  std::string blocks_;  ///< JSON objects, each followed by a comma.
};

/// A number for a sentence: three figures, with commas between thousands.
std::string readable(double number);
/// A share as a percentage, for a sentence.
std::string percent(double share);
/// The day `seconds` after `start` as 2025-03-24, with the time of day unless that is midnight.
std::string iso_date(std::chrono::sys_seconds start, double seconds);

/// Such as "Rate (sm3/day)".
std::string labelled(std::string_view quantity, const UnitSystem::Unit& unit,
                     std::string_view per = {});

}  // namespace porograph::report
