#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/statistics.hpp"
#include "learning/audit/judge.hpp"

namespace porograph::audit {

inline constexpr int report_version = 1;

/// One check of one method, over all reservoirs.
struct Outcome {
  Estimate mean;  ///< Over reservoirs, of the mean over steps.
  double worst = 0.0;
  std::size_t worst_case = 0;
  int worst_step = 0;
};

/// A model and the controls, judged on one reservoir after another.
class Audit {
 public:
  struct Method {
    std::string name;
    std::string meaning;
    std::vector<Scores> scores{};  ///< For each reservoir.

    /// Nothing if the method gives nothing to check.
    std::optional<Outcome> outcome(std::size_t check) const;
    /// The mean wall time of a prediction; NaN for stored ones.
    double seconds() const;
  };

  /// Throws InputError for a limit on a check that does not exist.
  explicit Audit(const Limits& limits = {});

  /// `timed` says whether the model's wall time means anything.
  void add(const Dataset& dataset, const Surrogate& model, bool timed, const Monitor& monitor = {});

  const std::vector<std::string>& cases() const { return cases_; }
  /// The model, and then the controls.
  const std::vector<Method>& methods() const { return methods_; }
  const ByCheck<double>& limits() const { return limits_; }

  /// The checks on which the model's worst step breaks the limit, and those that were given a limit
  /// by name and could not be made on every reservoir.
  std::vector<std::string> failures() const;

  std::string text() const;
  std::string json() const;
  std::string html() const;

 private:
  Limits demanded_;
  ByCheck<double> limits_;
  std::vector<std::string> cases_;
  std::vector<Method> methods_;
};

}  // namespace porograph::audit
