#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/description.hpp"

namespace porograph {

/// Writes NAME.EGRID and NAME.INIT in `folder`, for a case with a Cartesian layout. `extra` fields
/// go to the INIT file.
void write_grid_files(const std::filesystem::path& folder, const Case& model,
                      const GridDescription& description, std::span<const CellField> extra = {});

}  // namespace porograph
