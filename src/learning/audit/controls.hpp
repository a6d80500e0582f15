#pragma once

#include <span>
#include <string_view>

#include "learning/audit/dataset.hpp"

namespace porograph::audit {

/// A method with no network, to set beside a model.
struct Control {
  std::string_view name;
  std::string_view meaning;
  /// The result borrows the dataset.
  Surrogate (*make)(const Dataset&);
};

/// The first is the reference, whose defects are the floor of every check.
std::span<const Control> controls();

}  // namespace porograph::audit
