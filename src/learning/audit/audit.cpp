#include "learning/audit/audit.hpp"

#include <algorithm>
#include <cmath>

#include "learning/audit/controls.hpp"

namespace porograph::audit {

std::optional<Outcome> Audit::Method::outcome(std::size_t check) const {
  Outcome result;
  std::vector<double> means;
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const Tally& tally = scores[index].tallies[check];
    if (tally.count == 0) continue;
    if (means.empty() || worse(check, tally.worst, result.worst)) {
      result = {{}, tally.worst, index, tally.worst_step};
    }
    means.push_back(tally.mean());
  }
  if (means.empty()) return std::nullopt;
  result.mean = std::isfinite(result.worst)
                    ? bootstrap_mean(means)
                    : Estimate{unlimited, NAN, NAN, static_cast<int>(means.size())};
  return result;
}

double Audit::Method::seconds() const {
  std::vector<double> each;
  for (const Scores& one : scores) each.push_back(one.seconds);
  return mean(each);
}

Audit::Audit(const Limits& limits)
    : demanded_(limits),
      limits_(limits_with(limits)),
      methods_{{"model", "The model under audit."}} {
  for (const Control& control : controls()) {
    methods_.push_back({std::string(control.name), std::string(control.meaning)});
  }
}

void Audit::add(const Dataset& dataset, const Surrogate& model, bool timed,
                const Monitor& monitor) {
  std::vector<Scores> scores{judge(dataset, model, monitor)};
  if (!timed) scores.front().seconds = NAN;
  for (const Control& control : controls()) {
    scores.push_back(judge(dataset, control.make(dataset), monitor));
  }
  for (std::size_t m = 0; m < scores.size(); ++m) methods_[m].scores.push_back(scores[m]);
  cases_.push_back(dataset.name);
}

std::vector<std::string> Audit::failures() const {
  std::vector<std::string> names;
  for (std::size_t check = 0; check < checks.size(); ++check) {
    const std::string name(checks[check].name);
    const bool demanded = demanded_.contains(name) && std::isfinite(limits_[check]);
    const auto fails = [&](const Scores& scores) {
      const Tally& tally = scores.tallies[check];
      return tally.count == 0 ? demanded : worse(check, tally.worst, limits_[check]);
    };
    if (std::ranges::any_of(methods_.front().scores, fails)) names.push_back(name);
  }
  return names;
}

}  // namespace porograph::audit
