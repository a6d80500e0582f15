#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/case.hpp"

namespace porograph::report {

/// Cell fields with controls for field, date and slice. A box is drawn by its indices and any other
/// mesh as the Voronoi cells of its centres. A value is kept as one byte, and where that is still
/// too much for a page only every n-th cell is kept.
class CellMap {
 public:
  /// The most values that one map keeps: two maps and their curves stay under 10 MB.
  static constexpr std::size_t value_budget = 2'500'000;

  struct Field {
    std::string name{};  ///< With its unit.
    bool log = false;
    std::vector<std::string> categories{};  ///< Names for the values 0, 1, 2...
    std::string gap = "no value";           ///< What a value that is not finite means.
  };

  /// For about `frame_count` calls of `add`. The grid must outlive the calls of `add_well`.
  CellMap(const Grid& grid, std::size_t frame_count);

  /// One field at one date: a value for each cell, shown in multiples of `unit`.
  void add(const Field& field, const std::string& date, std::span<const double> values,
           double unit = 1.0);
  void add_well(const std::string& name, bool injector, std::span<const Index> cells);

  std::string title;
  std::string caption;

 private:
  friend class Page;

  /// Codes 0 to 254 run from `low` to `high`, of the logarithm if the field says so; 255 is a gap.
  struct Frame {
    std::size_t field;
    std::string date;
    double low, high;
    std::vector<std::uint8_t> codes;
  };
  struct Well {
    std::string name;
    bool injector;
    std::vector<std::array<double, 3>> path;  ///< i, j, k in a box, or else x, y, 0.
  };

  void sample_box(std::size_t most);
  void sample_mesh(std::size_t most);

  const Grid* grid_;
  std::vector<Index> shown_;
  std::array<Index, 3> size_{};  ///< Of the whole box; zeros for a mesh.
  std::array<Index, 3> stride_{1, 1, 1};
  double aspect_ = 1.0;               ///< A cell's length along j over that along i.
  std::vector<std::uint8_t> active_;  ///< A bit for each sampled place of the box.
  std::vector<float> centres_;        ///< x and y of each shown cell of a mesh.
  std::vector<Field> fields_;
  std::vector<Frame> frames_;
  std::vector<Well> wells_;
};

}  // namespace porograph::report
