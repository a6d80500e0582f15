#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "deck/result_arrays.hpp"
#include "model/case.hpp"
#include "model/restart_record.hpp"

namespace porograph::deck {

/// The wells and groups of a restart date, in the order of the file.
struct StoredWells {
  Controls controls;
  std::vector<WellState> wells;
  std::vector<GroupState> groups;
  /// For each well and group: why its controls in the file do not describe it, if they do not.
  std::vector<std::string> well_faults, group_faults;
};

/// One date of a restart file, Porograph's or another simulator's. Errors are InputErrors.
class RestartDate {
 public:
  /// `model` has its grid, its start and its tracers' names.
  RestartDate(const std::filesystem::path& path, int report, const Model& model);

  int report() const { return report_; }
  double time() const { return time_; }
  const ResultArrays& arrays() const { return arrays_; }
  const UnitSystem& units() const { return units_; }
  /// If Porograph wrote the file.
  const std::optional<RestartRecord>& record() const { return record_; }
  const StoredWells& wells() const { return wells_; }

  /// Gives a model the date's cells as its initial state.
  void read_cells(Model& model) const;
  /// The capillary pressures that SWATINIT scaled.
  void read_capillary_scaling(Model& model) const;
  /// Gives the controls that a schedule took from this date their exact values.
  void restore_digits(Schedule& schedule) const;
  /// Where the run goes on from. `planned` is what the deck's schedule says up to the date.
  Moment moment(const Case& model, const std::shared_ptr<const Controls>& planned) const;

 private:
  std::vector<double> field(const std::string& name, const Model& model, double unit, double least,
                            double most) const;
  AquiferState aquifer(const Aquifer& aquifer) const;

  int report_;
  ResultArrays arrays_;
  UnitSystem units_;
  double time_ = 0.0;
  std::optional<RestartRecord> record_;
  StoredWells wells_;
};

/// From the arrays that ECLIPSE and OPM Flow write.
StoredWells read_stored_wells(const ResultArrays& date, const Model& model);
/// Those arrays have no tracer totals for groups. The summary files of that `root` may.
void read_tracer_totals(std::filesystem::path root, double days, const Model& model,
                        StoredWells& stored);

}  // namespace porograph::deck
