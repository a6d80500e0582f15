#pragma once

#include <filesystem>
#include <span>

#include "model/case.hpp"
#include "model/face_layout.hpp"
#include "model/fingerprint.hpp"
#include "results/eclipse_file.hpp"
#include "results/grid_files.hpp"

namespace porograph {

/// NAME.UNRST in `folder`: cell fields at report dates, for a case with a Cartesian layout.
class RestartFile {
 public:
  /// `dates` is the number of states that it is to hold.
  RestartFile(const std::filesystem::path& folder, const Case& model, std::size_t dates = 0);

  /// Adds the date at which `report` periods have run, with the wells of a `state`, and all
  /// else that a run needs to restart from it.
  void write(std::size_t report, std::span<const CellField> fields, const State* state = nullptr);
  /// Throws if the file is not whole.
  void close() { file_.close(); }

 private:
  const Case& model_;
  EclipseFile file_;
  Fingerprint mark_;  ///< Empty unless its records are whole.
};

/// PRESSURE, SWAT, the tracers and, if it is scaled, the largest capillary pressure PPCW.
std::vector<CellField> solution_fields(const Case& model, const State& state);

/// FLOWATI+ and its kin from the surface rates through the faces; with `reservoir`, FLRWATI+ and
/// its kin. Those that end in N+ have a value for each non-neighbour connection.
std::vector<CellField> flux_fields(const Case& model, const FaceLayout& layout, const State& state,
                                   std::span<const Phases> face_rates, bool reservoir);

}  // namespace porograph
