#include <nlohmann/json.hpp>

#include "core/version.hpp"
#include "learning/audit/audit.hpp"

namespace porograph::audit {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Audit::Method& method, const std::vector<std::string>& cases) {
  Json outcomes = Json::object();
  for (std::size_t check = 0; check < checks.size(); ++check) {
    const auto outcome = method.outcome(check);
    if (!outcome) continue;
    std::vector<double> by_case;
    for (const Scores& scores : method.scores) by_case.push_back(scores.tallies[check].mean());
    outcomes[std::string(checks[check].name)] = {
        {"mean", outcome->mean.value},       {"ci_low", outcome->mean.low},
        {"ci_high", outcome->mean.high},     {"n", outcome->mean.count},
        {"worst", outcome->worst},           {"worst_case", cases[outcome->worst_case]},
        {"worst_step", outcome->worst_step}, {"by_case", by_case}};
  }
  return {{"meaning", method.meaning}, {"seconds", method.seconds()}, {"checks", outcomes}};
}

}  // namespace

std::string Audit::json() const {
  Json document{{"format", "porograph-audit"}, {"version", report_version},
                {"porograph", version()},      {"passed", failures().empty()},
                {"failures", failures()},      {"cases", cases_}};
  for (std::size_t check = 0; check < checks.size(); ++check) {
    document["limits"][std::string(checks[check].name)] = limits_[check];
  }
  for (const Method& method : methods_) document["methods"][method.name] = json_of(method, cases_);
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace porograph::audit
