#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/index.hpp"
#include "model/phases.hpp"

namespace porograph {

/// The saturation functions at one water saturation, or their slopes.
template <class Number>
struct SaturationValuesOf {
  PhasesOf<Number> permeability;  ///< Relative.
  Number capillary_pressure{};    ///< Oil less water pressure, Pa.
};
using SaturationValues = SaturationValuesOf<double>;

template <class Number>
struct SaturationPointOf {
  SaturationValuesOf<Number> value;
  SaturationValues slope;
};
using SaturationPoint = SaturationPointOf<double>;

/// SWOF: linear between rows, constant beyond the ends.
class SaturationTable {
 public:
  struct Row {
    double saturation = 0.0;  ///< Of water; rises strictly from row to row, within 0 to 1.
    SaturationValues value;
  };

  explicit SaturationTable(std::vector<Row> rows);

  std::span<const Row> rows() const { return rows_; }

  /// A straight piece. The first starts below 0, and the last only marks the end.
  struct Segment {
    double start;
    SaturationPoint point;
  };
  std::span<const Segment> segments() const { return segments_; }
  /// No saturation of this one of `bins` equal bins lies in an earlier segment.
  static constexpr int bins = 2048;
  int first_segment(int bin) const { return first_segment_[bin]; }

 private:
  std::vector<Row> rows_;
  std::vector<Segment> segments_;
  std::vector<std::uint16_t> first_segment_;  ///< For each of equal bins of saturation.
};

/// End-point scaling of one curve in one cell: saturations `cell` map to `table`, linearly between
/// them and constant beyond, and the curve's value is multiplied by `factor`. Neither list falls.
/// For two-point scaling, repeat an end.
struct CurveScaling {
  std::array<double, 3> cell{0.0, 1.0, 1.0};
  std::array<double, 3> table{0.0, 1.0, 1.0};
  double factor = 1.0;
  /// Above the table's value `knee`, each further unit counts `factor + extra_factor` times.
  float knee = 0.0F;
  float extra_factor = 0.0F;
};

struct EndPointScaling {
  CurveScaling water;
  CurveScaling oil;
  CurveScaling capillary;
};

/// Relative permeability and capillary pressure for every cell.
struct SaturationFunctions {
  std::vector<SaturationTable> tables;
  std::vector<std::uint16_t> region;     ///< For each cell; empty if all use the first table.
  std::vector<EndPointScaling> scaling;  ///< For each cell; empty if none is scaled.

  const SaturationTable& table(Index cell) const {
    return tables[region.empty() ? 0 : region[cell]];
  }
  bool has_capillary_pressure() const;
  /// PCW, of a cell that is scaled.
  double capillary_peak(Index cell) const {
    return scaling[cell].capillary.factor * table(cell).rows().front().value.capillary_pressure;
  }
};

}  // namespace porograph
