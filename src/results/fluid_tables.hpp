#pragma once

#include "model/case.hpp"
#include "results/eclipse_file.hpp"

namespace porograph {

/// Adds TABDIMS, TAB and any scaled end points to an INIT file. Viewers plot the fluids and the
/// saturation functions from them, and flow diagnostics take mobilities from them.
void write_fluid_tables(EclipseFile& file, const Case& model);

}  // namespace porograph
