#include "learning/audit/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace porograph::audit {

ByCheck<double> limits_with(const Limits& changes) {
  ByCheck<double> limits{};
  std::ranges::transform(checks, limits.begin(), &CheckDescription::limit);
  for (const auto& [name, limit] : changes) {
    const auto* check = std::ranges::find(checks, name, &CheckDescription::name);
    if (check == checks.end()) {
      std::string names;
      for (const auto& known : checks) names += fmt::format(" {}", known.name);
      throw InputError(fmt::format("there is no check named '{}'; the checks are{}", name, names));
    }
    if (!(limit >= 0.0)) {
      throw InputError(fmt::format("the limit on {} is {}; expected zero or more", name, limit));
    }
    limits[check - checks.begin()] = std::isinf(limit) && check->higher_is_better ? -limit : limit;
  }
  return limits;
}

}  // namespace porograph::audit
