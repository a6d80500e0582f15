#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ensemble/ensemble.hpp"

namespace porograph {

inline constexpr std::string_view percentile_convention =
    "P90 is the low case, which 90% of members exceed, and P10 the high case.";

/// Of the values that are numbers. Percentiles are linear between members.
struct Spread {
  double least, p90, p50, p10, most, mean;
  int count;

  explicit Spread(std::vector<double> values);
};

/// A finished ensemble, on the report dates and summary vectors that its good members share.
struct EnsembleResults {
  struct Status {
    std::string name;
    std::string error;  ///< Empty for a good member.
    double seconds;
    double worst_bound;
  };
  struct Curve {
    std::string key, keyword, name, unit;  ///< As in SummaryVector.
    std::vector<double> values{};  ///< Good member after good member, a value for each date.
    std::vector<Spread> spread{};  ///< For each date.
  };
  struct Link {
    std::string injector, producer, measure;
    std::vector<double> shares;  ///< For each good member; NaN where the pair does not flow.
    Spread spread;
  };

  /// Throws the first member's error if none is good.
  explicit EnsembleResults(const Ensemble& ensemble);

  std::vector<Status> members;
  std::size_t good_count = 0;
  std::size_t reused_count = 0;
  std::chrono::sys_seconds start{};
  std::vector<double> times;  ///< Seconds since `start`.
  std::vector<Curve> curves;
  std::vector<Link> links;
  std::vector<std::string> warnings;

  std::vector<std::string> dates() const;
  /// Nothing if there is none such.
  const Curve* find(std::string_view key) const;

  /// A few lines for people.
  std::vector<std::string> summary() const;
  std::string html() const;
  /// Writes percentiles.csv, links.csv, members.csv and report.html.
  void write(const std::filesystem::path& folder) const;
};

/// Gathers a finished ensemble, passes on its warnings, and writes its folder if it has one.
EnsembleResults conclude(const Ensemble& ensemble);

}  // namespace porograph
