#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace porograph {

/// What Porograph adds to each date of a restart file, so that a run can go on as it would have.
struct RestartRecord {
  static constexpr const char* array_name = "POROGRPH";  ///< Of integers, which hold its bytes.
  /// A cell field beside it: the change in saturation over the last time step.
  static constexpr const char* change_name = "SWATSTEP";

  State state;  ///< With nothing for cells or faces.
  std::vector<Aquifer> aquifers;

  static std::vector<int> encode(const Model& model, const State& state);
  /// Throws InputError as `unsealed` does.
  static RestartRecord decode(std::span<const int> words);
};

}  // namespace porograph
