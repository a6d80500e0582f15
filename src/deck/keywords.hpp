#pragma once

#include <cstddef>
#include <string>

namespace porograph {

/// Decks past these limits are refused.
namespace deck_limits {
inline constexpr std::size_t cells = 50'000'000;  ///< In the box, active or not.
inline constexpr std::size_t wells = 10'000;
inline constexpr std::size_t report_steps = 50'000;
inline constexpr std::size_t well_steps = 20'000'000;  ///< Wells and groups times report steps.
inline constexpr std::size_t include_depth = 32;
inline constexpr std::size_t includes = 20'000;
inline constexpr std::size_t tables = 10'000;            ///< Of one kind.
inline constexpr std::size_t record_values = 1'000'000;  ///< Cell arrays aside.
}  // namespace deck_limits

/// The allow-list and the limits, as Markdown tables.
std::string describe_keywords();

}  // namespace porograph
