#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "learning/generate/reservoir.hpp"

namespace porograph {

/// How to draw a family of reservoirs (the paper's section 4.1).
struct Suite {
  struct Range {
    double low, high;
  };
  enum class Layout {
    pair,        ///< One injector and one producer, on a diagonal.
    line_drive,  ///< Three injectors that face three producers.
    scattered,   ///< Three of each, anywhere.
  };
  enum class Controls {
    steady,     ///< Equal, constant rates.
    usual,      ///< Three periods at 0.8 to 1.2 of the base rate.
    unseen,     ///< Three periods outside that range.
    switching,  ///< Wells open, shut and change rate every 8 steps.
    rapid,      ///< The same every 2 steps.
  };

  std::string_view name;
  int cells = 173;
  Range log_deviation{0.55, 1.05};        ///< Of permeability.
  Range correlation_length{70.0, 140.0};  ///< m.
  Layout layout = Layout::pair;
  Controls controls = Controls::usual;
  int steps = 40;
};

inline constexpr int fewest_generated_cells = 64;
inline constexpr int most_generated_cells = 20'000'000;

/// The first five are the paper's: id, mesh, heterogeneity, control and combined.
std::span<const Suite> suites();
/// Separated by commas.
std::string suite_names();
/// Throws InputError, listing the names, if there is none such.
const Suite& find_suite(std::string_view name);

/// One reservoir; `cells` of 0 takes the suite's own size. Throws InputError for a size out of
/// range.
Reservoir generate_reservoir(const Suite& suite, std::uint64_t seed, int cells = 0);

}  // namespace porograph
