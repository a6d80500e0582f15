#pragma once

#include <cstdint>

#include "model/case.hpp"

namespace porograph {

/// A waterflood of about `cells` cells on a box grid, in two or three dimensions, for training and
/// testing the learned methods. It may have layers, channels, shale, faults with throw, a ragged
/// outline, anisotropy, compressibility and swept zones, and has 2 to 24 wells. No gravity acts.
/// Its 40 periods inject half a pore volume. Throws InputError for a size out of range.
Case generate_field(std::uint64_t seed, int cells);

}  // namespace porograph
