#include "results/run_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/csv.hpp"
#include "core/version.hpp"
#include "results/headers.hpp"

namespace porograph {
namespace {

void write_specification(const std::filesystem::path& path, const Case& model,
                         std::span<const SummaryVector> vectors, const std::string& earlier_run) {
  std::vector<std::string> keywords;
  std::vector<std::string> names;
  std::vector<std::string> units;
  std::vector<int> numbers;
  bool long_names = false;
  for (const SummaryVector& vector : vectors) {
    keywords.push_back(vector.keyword.substr(0, 8));
    names.push_back(vector.name.empty() ? ":+:+:+:+" : vector.name);
    units.push_back(vector.unit.substr(0, 8));
    numbers.push_back(vector.number);
    long_names |= vector.name.size() > 8;
  }
  const auto [nx, ny, nz] =
      model.grid.layout ? model.grid.layout->size : std::array{model.grid.cell_count(), 1, 1};
  const CalendarTime start(model, 0.0);
  EclipseFile file(path);
  file.write("INTEHEAD", std::array{unit_code(model.units), 100});
  std::vector<std::string> root(9);  // In words of eight characters, if it fits.
  for (std::size_t at = 0; at < earlier_run.size() && earlier_run.size() <= 8 * root.size();
       at += 8)
    root[at / 8] = earlier_run.substr(at, 8);
  file.write("RESTART", root);
  file.write("DIMENS", std::array{static_cast<int>(vectors.size()), nx, ny, nz, 0,
                                  static_cast<int>(model.schedule.first_report)});
  file.write("KEYWORDS", keywords);
  file.write(long_names ? "NAMES" : "WGNAMES", names);
  file.write("NUMS", numbers);
  file.write("UNITS", units);
  file.write("STARTDAT", std::array{start.day, start.month, start.year, start.hour, start.minute,
                                    start.microsecond});
  file.close();
}

}  // namespace

void write_summary_files(const std::filesystem::path& folder, const Case& model,
                         const Summary& summary, const std::string& earlier_run) {
  const std::span<const SummaryVector> vectors = summary.vectors();
  write_specification(folder / (model.name + ".SMSPEC"), model, vectors, earlier_run);
  EclipseFile file(folder / (model.name + ".UNSMRY"));
  std::vector<float> row(vectors.size());
  const std::vector<Period>& periods = model.schedule.periods;
  int step = -1;
  for (int date = 0; date < std::ssize(summary.history().times); ++date) {
    // A time between report dates belongs to the report step that it lies in.
    const auto period =
        std::ranges::lower_bound(periods, summary.history().times[date], {}, &Period::end);
    const auto report =
        static_cast<int>(model.schedule.first_report + (period - periods.begin())) + 1;
    for (std::size_t n = 0; n < row.size(); ++n) row[n] = vectors[n].values[date];
    if (std::exchange(step, report) != report) file.write("SEQHDR", std::array{report});
    file.write("MINISTEP", std::array{date});
    file.write("PARAMS", row);
  }
  file.close();
}

std::string summary_table(const Summary& summary) {
  std::vector<std::string> header{"DATE"};
  for (const SummaryVector& vector : summary.vectors()) header.push_back(vector.key);
  CsvWriter table(header);
  const std::vector<std::string> dates = summary.dates();
  for (std::size_t date = 0; date < dates.size(); ++date) {
    table << dates[date];
    for (const SummaryVector& vector : summary.vectors()) table << vector.values[date];
  }
  return table.text();
}

std::string steps_table(std::span<const StepRecord> steps) {
  CsvWriter table({"time_days", "proposal", "iterations", "relative_bound", "continuity_defect",
                   "water_balance", "oil_balance"});
  for (const StepRecord& step : steps) {
    table << step.time / units::day << step.proposal << step.iterations << step.relative_bound
          << step.continuity_defect << step.water_balance << step.oil_balance;
  }
  return table.text();
}

std::string print_file(const Case& model, std::span<const std::string> warnings,
                       std::string_view closing) {
  std::string text = fmt::format("Porograph {}: {}\n\n", version(), model.name);
  for (const std::string& warning : warnings) text += fmt::format("Warning: {}\n\n", warning);
  return text + fmt::format(
                    "{}\nError summary:\nWarnings          {}\nInfo              0\n"
                    "Errors            0\nBugs              0\nDebug             0\n"
                    "Problems          0\n",
                    closing, warnings.size());
}

}  // namespace porograph
