#pragma once

#include "model/model.hpp"
#include "model/state.hpp"

namespace porograph {

/// A model at its initial pressures and saturations, with no wells.
State initial_state(const Model& model);

}  // namespace porograph
