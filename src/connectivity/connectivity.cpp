#include "connectivity/connectivity.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "connectivity/cell_files.hpp"
#include "connectivity/page.hpp"
#include "connectivity/snapshot.hpp"
#include "core/csv.hpp"
#include "core/error.hpp"
#include "core/files.hpp"

namespace porograph {
namespace {

/// The numbers of periods run at the dates asked for, none below `first`.
std::set<std::size_t> chosen_reports(const Case& model, std::span<const std::string> requests,
                                     std::size_t first) {
  const std::size_t last = model.schedule.periods.size();
  if (last == 0)
    throw InputError("the schedule has no report date; add DATES or TSTEP after the wells");
  if (requests.empty())
    throw InputError("no date was asked for; give first, last, all or a report date");
  std::vector<std::string> dates;
  for (std::size_t n = first; n <= last; ++n)
    dates.push_back(report::iso_date(model.start, model.schedule.time_after(n)));

  std::set<std::size_t> chosen;
  for (const std::string& request : requests) {
    const auto matches = [&](std::size_t n) {
      const std::string& date = dates[n - first];
      return request == "all" || (request == "first" && n == first) ||
             (request == "last" && n == last) || request == date ||
             request == date.substr(0, date.find('T'));
    };
    bool found = false;
    for (std::size_t n = first; n <= last; ++n) {
      if (matches(n)) chosen.insert(n), found = true;
    }
    if (found) continue;
    const auto next = std::min(std::ranges::lower_bound(dates, request), dates.end() - 1);
    throw InputError(fmt::format(
        "'{}' is not a report date. Give first, last, all, or a date from {} to {}, such as {}",
        request, dates.front(), dates.back(), *next));
  }
  return chosen;
}

std::string csv(const report::Table& table) {
  CsvWriter writer(table.header);
  for (const auto& row : table.rows) {
    for (const auto& cell : row) std::visit([&](const auto& value) { writer << value; }, cell);
  }
  return writer.text();
}

/// Measures dates as their flows arrive, and writes the results.
class Analysis {
 public:
  Analysis(const Case& model, const GridDescription& description, std::size_t date_count,
           const ConnectivityOptions& options)
      : model_(model),
        description_(description),
        options_(options),
        result_{model.name, model.units, {}, {}} {
    if (!options.output) return;
    folder_.emplace(*options.output);
    if (options.report) page_.emplace(model, date_count);
  }

  bool has_page() const { return page_.has_value(); }

  void note(const std::string& text) {
    if (std::ranges::count(result_.notes, text) > 0) return;
    result_.notes.push_back(text);
    options_.monitor.warn(text);
  }

  void add(std::size_t report, const FlowSnapshot& flow) {
    DateConnectivity date =
        measure_connectivity(model_, model_.schedule.time_after(report), flow, options_);
    if (date.hydraulic && date.has_pairs() &&
        std::ranges::none_of(date.producers, &ConnectedWell::on_pressure)) {
      note(
          "Every producer is on rate control at some dates, where it could not respond. The "
          "hydraulic "
          "shares there are for producers held at their current bottom-hole pressure.");
    }
    if (page_) page_->record(date, flow.saturation);
    if (date.steady && folder_ && options_.cell_files) {
      if (!cell_files_) cell_files_.emplace(folder_->path(), model_, description_);
      cell_files_->write(report, date, flow.saturation);
    }
    if (date.steady && !options_.keep_cells) {
      for (auto* side : {&date.steady->injectors, &date.steady->producers}) {
        side->time_of_flight = std::vector<double>();
        side->region = std::vector<double>();
      }
    }
    result_.dates.push_back(std::move(date));
  }

  Connectivity finish(const RunCurves* forecast = nullptr) {
    if (std::ranges::none_of(result_.dates, &DateConnectivity::has_pairs)) {
      note("No date analysed has both an open injector and an open producer.");
    }
    if (!folder_) return std::move(result_);
    if (cell_files_) cell_files_->close();
    for (const auto& [name, table] : result_.tables()) folder_->write(name + ".csv", csv(table));
    if (page_) folder_->write("report.html", page_->html(result_, forecast));
    folder_->commit("connectivity.csv");
    return std::move(result_);
  }

 private:
  const Case& model_;
  const GridDescription& description_;
  const ConnectivityOptions& options_;
  Connectivity result_;
  std::optional<StagedFolder> folder_;
  std::optional<CellFiles> cell_files_;
  std::optional<ConnectivityReport> page_;
};

Connectivity analyse_finished_run(const std::filesystem::path& path,
                                  const ConnectivityOptions& options) {
  const FinishedRun run(path, options.monitor);
  const std::set<std::size_t> reports = chosen_reports(*run.model(), options.dates, 1);
  Analysis analysis(*run.model(), run.description(), reports.size(), options);
  for (const std::size_t report : reports) {
    options.monitor.progress("Reading the run", 1.0 * report / *reports.rbegin());
    analysis.add(report, run.flow(report - 1, options.bound));
  }
  return analysis.finish();
}

Connectivity analyse_single_phase(const Deck& deck, const ConnectivityOptions& options) {
  const std::set<std::size_t> reports = chosen_reports(*deck.model, options.dates, 0);
  Analysis analysis(*deck.model, deck.description, reports.size(), options);
  std::set<std::string> keywords;
  for (const Finding& refusal : deck.refusals) keywords.insert(refusal.keyword);
  analysis.note(fmt::format(
      "This deck is analysed as single-phase flow on its grid with its wells, because it uses what "
      "is not simulated: {}.",
      fmt::join(keywords, ", ")));
  for (const std::size_t report : reports) {
    options.monitor.progress("Solving", (report + 1.0) / (*reports.rbegin() + 1.0));
    analysis.add(report, single_phase_flow(*deck.model, std::max(report, 1UL) - 1, options.bound));
  }
  return analysis.finish();
}

Connectivity analyse_forecast(const Deck& deck, const ConnectivityOptions& options) {
  std::set<std::size_t> reports = chosen_reports(*deck.model, options.dates, 0);
  Analysis analysis(*deck.model, deck.description, reports.size(), options);
  if (reports.erase(0) > 0) analysis.add(0, initial_flow(deck.model, options.bound));
  if (reports.empty()) return analysis.finish();

  SimulationOptions stepping;
  stepping.settings.tolerance = options.tolerance;
  stepping.monitor = options.monitor;
  Simulation simulation(deck.model, stepping);
  std::optional<RunCurves> forecast;
  if (analysis.has_page()) forecast.emplace(simulation);
  for (const std::size_t report : reports) {
    while (simulation.period() < report) {
      simulation.advance();
      if (forecast) forecast->record();
    }
    analysis.add(report, present_flow(simulation, options.bound));
  }
  return analysis.finish(forecast ? &*forecast : nullptr);
}

}  // namespace

Connectivity analyse_connectivity(const std::filesystem::path& path,
                                  const ConnectivityOptions& options, CaseReader read) {
  options.validate();
  validate_tolerance(options.tolerance);
  if (is_finished_run(path)) return analyse_finished_run(path, options);
  const Deck deck = read(path, Unsupported::single_phase, options.monitor, {});
  return deck.single_phase() ? analyse_single_phase(deck, options)
                             : analyse_forecast(deck, options);
}

}  // namespace porograph
