#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "learning/audit/audit.hpp"
#include "report/page.hpp"

namespace porograph::audit {
namespace {

using report::Table;

std::string short_text(double number) {
  return std::isinf(number) ? "unbounded" : fmt::format("{:.3g}", number);
}

std::string mean_text(const std::optional<Outcome>& outcome) {
  return outcome ? short_text(outcome->mean.value) : "-";
}

std::string interval_text(const Estimate& mean) {
  return std::isnan(mean.low) ? "-" : short_text(mean.low) + " to " + short_text(mean.high);
}

std::string time_text(const Audit::Method& method) {
  return std::isnan(method.seconds()) ? "-" : short_text(1e3 * method.seconds());
}

std::string_view status(const Audit& audit, std::size_t check, bool made) {
  if (std::ranges::count(audit.failures(), checks[check].name) > 0) return "FAIL";
  if (!made) return "no data";
  return std::isfinite(audit.limits()[check]) ? "pass" : "no limit";
}

std::string conclusion(const Audit& audit) {
  const auto failures = audit.failures();
  const std::string scope =
      fmt::format("{} reservoir{}", audit.cases().size(), audit.cases().size() == 1 ? "" : "s");
  if (failures.empty()) {
    return fmt::format("On {}, the model passes every check that it gives data for.", scope);
  }
  return fmt::format("On {}, the model fails: {}.", scope, fmt::join(failures, ", "));
}

Table model_table(const Audit& audit) {
  Table table{
      .caption =
          "A check fails if its worst step breaks the limit. The interval is a 95% "
          "bootstrap over whole reservoirs. The floor is the reference's own value.",
      .header = {"Check", "Result", "Worst", "Limit", "Mean", "Interval", "Floor", "Worst at"}};
  for (std::size_t check = 0; check < checks.size(); ++check) {
    const auto outcome = audit.methods()[0].outcome(check);
    const double limit = audit.limits()[check];
    table.rows.push_back(
        {std::string(checks[check].title), std::string(status(audit, check, outcome.has_value())),
         outcome ? short_text(outcome->worst) : "-", std::isfinite(limit) ? short_text(limit) : "-",
         mean_text(outcome), outcome ? interval_text(outcome->mean) : "-",
         mean_text(audit.methods()[1].outcome(check)),
         outcome
             ? fmt::format("{}, step {}", audit.cases()[outcome->worst_case], outcome->worst_step)
             : "-"});
  }
  return table;
}

Table comparison_table(const Audit& audit) {
  Table table{.caption = "Means over steps and reservoirs.", .header = {"Check"}};
  for (const auto& check : checks) table.rows.push_back({std::string(check.title)});
  table.rows.push_back({"Milliseconds a step"});
  for (const auto& method : audit.methods()) {
    table.header.push_back(method.name);
    for (std::size_t check = 0; check < checks.size(); ++check) {
      table.rows[check].emplace_back(mean_text(method.outcome(check)));
    }
    table.rows.back().emplace_back(time_text(method));
  }
  return table;
}

report::Chart comparison_chart(const Audit& audit, Check which) {
  const auto check = static_cast<std::size_t>(which);
  report::Chart chart;
  chart.title = checks[check].title;
  chart.caption = "Mean and 95% interval. The reference lies at rounding, off the scale.";
  chart.y.label = "Relative";
  chart.y.log = true;
  report::Series series{.name = chart.title, .mark = report::Mark::points};
  for (const auto& method : audit.methods()) {
    const auto outcome = method.outcome(check);
    if (!outcome || &method == &audit.methods()[1]) continue;
    chart.x.categories.push_back(method.name);
    series.y.push_back(outcome->mean.value);
    series.low.push_back(outcome->mean.low);
    series.high.push_back(outcome->mean.high);
  }
  chart.series.push_back(std::move(series));
  return chart;
}

Table glossary(const Audit& audit) {
  Table table{.header = {"Name", "Meaning"}};
  for (const auto& check : checks) {
    table.rows.push_back({std::string(check.title), std::string(check.meaning)});
  }
  for (const auto& method : audit.methods()) table.rows.push_back({method.name, method.meaning});
  return table;
}

}  // namespace

std::string Audit::text() const {
  std::string text = fmt::format("{:<19}{:<9}{:>10}", "check", "result", "worst");
  for (const Method& method : methods_) text += fmt::format("{:>11}", method.name);
  for (std::size_t check = 0; check < checks.size(); ++check) {
    const auto outcome = methods_[0].outcome(check);
    text += fmt::format("\n{:<19}{:<9}{:>10}", checks[check].name,
                        status(*this, check, outcome.has_value()),
                        outcome ? short_text(outcome->worst) : "-");
    for (const Method& method : methods_) {
      text += fmt::format("{:>11}", mean_text(method.outcome(check)));
    }
  }
  text += fmt::format("\n{:<38}", "milliseconds a step");
  for (const Method& method : methods_) text += fmt::format("{:>11}", time_text(method));
  return text + "\n\n" + conclusion(*this) + '\n';
}

std::string Audit::html() const {
  report::Page page("Surrogate audit");
  page.summary(conclusion(*this));
  page.summary(
      "The bound covers each pressure equation at the reference's saturation. It says nothing of "
      "grid, time-step or geological error.");
  page.headline("Result", failures().empty() ? "Pass" : "Fail");
  for (const Check check : {Check::relative_bound, Check::flux_error, Check::rollout_error}) {
    const auto index = static_cast<std::size_t>(check);
    page.headline(fmt::format("{}, mean", checks[index].title),
                  mean_text(methods_[0].outcome(index)));
  }
  page.section("The model");
  page.add(model_table(*this));
  page.section("Beside methods with no network");
  page.add(comparison_table(*this));
  page.add(comparison_chart(*this, Check::scaled_bound));
  page.add(comparison_chart(*this, Check::rollout_error));
  page.section("What the names mean");
  page.add(glossary(*this));
  return page.html();
}

}  // namespace porograph::audit
