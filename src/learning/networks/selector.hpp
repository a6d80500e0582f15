#pragma once

#include "engine/methods.hpp"

namespace porograph {

/// Predicts whether the learned multigrid, as the rival, makes the rest of a run shorter. It reads
/// counts and never a clock, so a run repeats exactly.
void select_by_time(const RunProgress& progress, PreconditionerChoice& choice);

}  // namespace porograph
