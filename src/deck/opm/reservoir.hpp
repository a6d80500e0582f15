#pragma once

#include <opm/input/eclipse/EclipseState/Grid/EclipseGrid.hpp>
#include <opm/input/eclipse/EclipseState/Grid/FieldPropsManager.hpp>
#include <opm/input/eclipse/EclipseState/Runspec.hpp>
#include <opm/input/eclipse/EclipseState/Tables/TableManager.hpp>

#include "deck/corner_points.hpp"
#include "deck/opm/input.hpp"
#include "deck/restart_date.hpp"

namespace porograph::deck {

/// A deck's cells and tables, in SI. "Cells" are those that the engine gets: opm-common's active
/// cells, less those under MINPV.
class Reservoir {
 public:
  explicit Reservoir(Input& source);

  Index cell_count() const { return static_cast<Index>(box_index.size()); }
  Ijk ijk(Index cell) const { return geometry.ijk(box_index[cell]); }

  /// Puts those in place of the deck's final arrays. The active cells stay as they are.
  void replace_arrays(const std::map<std::string, std::vector<double>>& arrays);
  /// One of them, or nothing.
  std::span<const double> replaced(const std::string& name) const;

  /// A checked array with a value for each cell, which lasts as long as this does. Empty if the
  /// deck has none.
  std::span<const double> values(const std::string& name) const;
  /// Region numbers from 0 to `count` - 1, for each cell; empty if all are 0.
  std::vector<std::uint16_t> regions(const std::string& name, std::size_t count) const;
  /// Whether a cell of the box was active until MINPV removed it.
  bool below_minpv(Index at) const { return below_minpv_[at]; }

  /// From opm-common's active cells to ours.
  template <class Value>
  std::vector<Value> select(const std::vector<Value>& active) const {
    std::vector<Value> kept(box_index.size());
    for (Index cell = 0; cell < cell_count(); ++cell) kept[cell] = active[active_index[cell]];
    return kept;
  }

  Input& input;
  Opm::TableManager tables;
  Opm::Runspec runspec;
  Opm::EclipseGrid grid;
  CornerPoints geometry;
  Opm::FieldPropsManager properties;

  std::vector<Index> box_index;     ///< For each cell.
  std::vector<Index> active_index;  ///< For each cell, in opm-common's arrays.
  std::vector<Index> cell_at;       ///< For each place in the box, or `no_index`.
  Index cells_without_volume = 0;

 private:
  void select_cells();

  std::vector<bool> below_minpv_;
  std::map<std::string, std::vector<double>> replaced_;

  mutable std::map<std::string, std::span<const double>> checked_;
  mutable std::map<std::string, std::vector<double>> selected_;
};

/// The size, in SI, of an array's unit in the deck.
double unit_of(const std::string& name, const Input& input);

// The parts of a case, in the order in which they are read.

/// All of the grid but its faces. Returns the mean depths of each cell's top and bottom.
std::vector<std::array<double, 2>> read_cells(const Reservoir& reservoir, Grid& grid);
void read_faces(const Reservoir& reservoir, Grid& grid);
GridDescription describe_grid(const Reservoir& reservoir, const UnitSystem& units);
void read_fluids(const Reservoir& reservoir, Case& model);
void read_initial_state(const Reservoir& reservoir, std::span<const std::array<double, 2>> extent,
                        Case& model);
void read_tracers(const Reservoir& reservoir, Case& model);
/// With those that only the restart file defines.
void read_aquifers(const Reservoir& reservoir, const RestartDate* restart, Case& model);
/// Adds the wells and groups that only the restart file defines, and the time before it.
void complete_schedule(const RestartDate& restart, const Model& model, Input& input);
/// Returns what the restart file is to hold.
std::vector<RestartRequest> read_schedule(const Reservoir& reservoir, Case& model);
/// Drops the periods before the restart, and gives the case its state then.
void start_at(const RestartDate& restart, const Input& input, Case& model,
              std::vector<RestartRequest>& requests);
CellArrays keep_arrays(const Reservoir& reservoir, const GridDescription& description);

/// What stands in for the fluids and the initial state of a deck that cannot be simulated.
void make_single_phase(const Reservoir& reservoir, Case& model);
/// Reservoir volume for each surface volume of gas, at the initial pressure.
double gas_volume_factor(const Reservoir& reservoir);

}  // namespace porograph::deck
