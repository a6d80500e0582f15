#include <fmt/core.h>

#include <cmath>

#include "report/page.hpp"

namespace porograph::report {

std::string readable(double number) {
  if (!std::isfinite(number)) return "undefined";
  std::string text = fmt::format("{:.3g}", number + 0.0);
  if (std::abs(number) < 999.5 || std::abs(number) >= 1e15) return text;
  const double place = std::pow(10.0, std::floor(std::log10(std::abs(number))) - 2.0);
  text = fmt::format("{:.0f}", std::round(number / place) * place);
  const int first_digit = number < 0.0 ? 1 : 0;
  for (int at = static_cast<int>(text.size()) - 3; at > first_digit; at -= 3)
    text.insert(text.begin() + at, ',');
  return text;
}

std::string percent(double share) {
  if (!std::isfinite(share)) return "undefined";
  return std::abs(share) < 0.0995 ? fmt::format("{:.2g}%", 100.0 * share + 0.0)
                                  : fmt::format("{:.0f}%", 100.0 * share);
}

std::string iso_date(std::chrono::sys_seconds start, double seconds) {
  const auto moment = start + std::chrono::seconds(std::llround(seconds));
  const auto midnight = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::year_month_day day(midnight);
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                  static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
  if (moment == midnight) return text;
  const std::chrono::hh_mm_ss clock(moment - midnight);
  return fmt::format("{}T{:02}:{:02}:{:02}", text, clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count());
}

std::string labelled(std::string_view quantity, const UnitSystem::Unit& unit,
                     std::string_view per) {
  return fmt::format("{} ({}{})", quantity, unit.label, per);
}

}  // namespace porograph::report
