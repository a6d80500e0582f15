#include "results/run_files.hpp"

#include <fmt/core.h>

#include "core/csv.hpp"
#include "core/version.hpp"
#include "results/headers.hpp"

namespace porograph {
namespace {

void write_specification(const std::filesystem::path& path, const Case& model,
                         std::span<const SummaryVector> vectors) {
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
  file.write("RESTART", std::vector<std::string>(9));
  file.write("DIMENS", std::array{static_cast<int>(vectors.size()), nx, ny, nz, 0, 0});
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
                         const Summary& summary) {
  const std::span<const SummaryVector> vectors = summary.vectors();
  write_specification(folder / (model.name + ".SMSPEC"), model, vectors);
  EclipseFile file(folder / (model.name + ".UNSMRY"));
  std::vector<float> row(vectors.size());
  for (int date = 0; date < std::ssize(vectors[0].values); ++date) {
    for (std::size_t n = 0; n < row.size(); ++n) row[n] = vectors[n].values[date];
    file.write("SEQHDR", std::array{date + 1});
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
