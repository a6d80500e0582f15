#pragma once

#include <span>
#include <vector>

#include "model/fingerprint.hpp"
#include "model/state.hpp"

namespace porograph {

/// What Porograph adds to each date of a restart file, so that a run can go on as it would have.
struct RestartRecord {
  static constexpr const char* array_name = "POROGRPH";  ///< Of integers, which hold its bytes.

  /// Whether a file's records are to be whole, at about 110 bytes a cell. With few dates that costs
  /// little beside the steps, and matters most: no date brings the steps of two runs together.
  static bool are_whole(double cells, double dates) {
    return dates > 0.0 && cells * dates <= (dates <= 25.0 ? 1e6 : 1e5);
  }

  /// Of cells and faces it has only a rough `saturation_change`, unless the record is whole. A run
  /// goes on from a whole one to the same bits; from another, as it would after any change of the
  /// size of rounding.
  State state;
  std::vector<Aquifer> aquifers;
  Fingerprint model;                      ///< Without its initial values. Empty unless whole.
  std::vector<double> capillary_factors;  ///< Of the cells' scaling, if whole.

  /// The `model` of a whole record.
  static Fingerprint mark_of(const Model& model);
  /// Whole if there is a `mark`.
  static std::vector<int> encode(const Model& model, const State& state, const Fingerprint& mark);
  /// Throws InputError as `unsealed` does.
  static RestartRecord decode(std::span<const int> words);
};

}  // namespace porograph
