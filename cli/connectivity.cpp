#include "connectivity/connectivity.hpp"

#include <fmt/core.h>

#include <memory>
#include <sstream>

#include "command.hpp"
#include "learning/generate/load.hpp"
#include "terminal.hpp"

namespace porograph::cli {
namespace {

struct Arguments {
  std::filesystem::path input;
  std::filesystem::path output;
  ConnectivityOptions options;
  bool no_report = false;
  bool no_cells = false;
};

std::vector<std::string> split_at_commas(const std::vector<std::string>& lists) {
  std::vector<std::string> words;
  for (const std::string& list : lists) {
    std::istringstream stream(list);
    for (std::string word; std::getline(stream, word, ',');) words.push_back(word);
  }
  return words;
}

int analyse(const Arguments& given, const Monitor& monitor) {
  ConnectivityOptions options = given.options;
  options.dates = split_at_commas(options.dates);
  options.measures = split_at_commas(options.measures);
  options.output = given.output;
  if (given.output.empty()) options.output = given.input.stem().concat("-connectivity");
  options.report = !given.no_report;
  options.cell_files = !given.no_cells;
  options.monitor = monitor;
  const Connectivity result = analyse_connectivity(given.input, options, load_case);
  clear_progress();
  for (const std::string& sentence : result.findings()) fmt::print("{}\n", sentence);
  fmt::print("Results are in {}\n", options.output->string());
  return 0;
}

Command describe() {
  const auto given = std::make_shared<Arguments>();
  ConnectivityOptions& options = given->options;
  return {
      "connectivity",
      "Find which injector supports which producer",
      {{"case", &given->input, "A deck, a generated case, or a finished run's EGRID file", true},
       {"-o,--output", &given->output, "The folder for results; by default CASE-connectivity"},
       {"--dates", &options.dates, "Report dates as 2025-03-24, or first, last or all"},
       {"--measures", &options.measures, "Any of hydraulic, tracer and steady"},
       {"--horizons", &options.tracer.horizons, "Pore volumes injected, for the tracer matrices"},
       {"--breakthrough-cut", &options.tracer.breakthrough_cut,
        "The tracer share that counts as breakthrough"},
       {"--tracer-steps", &options.tracer.steps, "Time steps in the first pore volume injected"},
       {"--bound", &options.bound, "The largest error bound of a hydraulic share and of the flux"},
       {"--tol", &options.tolerance, "The largest relative flux bound of the steps up to a date"},
       {"--no-report", &given->no_report, "Do not write report.html"},
       {"--no-cells", &given->no_cells, "Do not write cell fields for ResInsight and ParaView"}},
      [given](const Monitor& monitor) { return analyse(*given, monitor); }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
