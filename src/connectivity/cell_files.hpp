#pragma once

#include <filesystem>
#include <optional>

#include "connectivity/date.hpp"
#include "results/restart_file.hpp"
#include "results/vtk_file.hpp"

namespace porograph {

/// Cell fields for viewers: CONNECTIVITY.EGRID, .INIT and .UNRST for ResInsight, if the case has a
/// deck's grid, and connectivity.vtk for ParaView.
class CellFiles {
 public:
  CellFiles(const std::filesystem::path& folder, const Case& model,
            const GridDescription& description);

  /// Adds a date's steady diagnostics, after `report` periods.
  void write(std::size_t report, const DateConnectivity& date, std::span<const double> saturation);
  void close();

 private:
  VtkFile vtk_;
  std::optional<RestartFile> restart_;
};

}  // namespace porograph
