#pragma once

#include <span>

#include "wells/well.hpp"

namespace porograph {

/// Tightens the wells' limits so that no group passes its own. A group shares out its target by
/// guide rate; what a well cannot take goes to the others.
void apply_group_limits(std::span<const GroupSettings> groups, std::span<Well> wells);

}  // namespace porograph
