#pragma once

#include <fmt/core.h>

#include <string_view>

#include "core/error.hpp"

namespace porograph {

/// Throws InputError unless a setting lies from `least` to `most`.
inline void require_range(std::string_view name, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} is {}; expected {} to {}", name, value, least, most));
}

}  // namespace porograph
