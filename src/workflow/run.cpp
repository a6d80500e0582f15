#include "workflow/run.hpp"

#include <fmt/core.h>

#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "proposal/methods.hpp"
#include "results/restart_file.hpp"
#include "results/run_files.hpp"
#include "workflow/forecast_report.hpp"
#include "workflow/load.hpp"

namespace porograph {
namespace {

std::string join(std::span<const std::string> words) {
  constexpr std::size_t most = 200;
  std::string text;
  for (const std::string& word : words.first(std::min(words.size(), most))) text += " " + word;
  return words.size() > most ? fmt::format("{} and {} more", text, words.size() - most) : text;
}

/// The result files of a run, from its start to its end.
class Output {
 public:
  Output(const RunOptions& options, const Deck& deck, const Simulation& simulation)
      : destination_(*options.output),
        folder_(destination_),
        simulation_(simulation),
        requests_(deck.requests.restart) {
    if (options.report) page_.emplace(simulation);
    if (deck.description.pillars.empty()) return;
    write_grid_files(folder_.path(), *deck.model, deck.description);
    if (!requests_.empty()) restart_.emplace(folder_.path(), *deck.model);
    write_restart();
  }

  void record() {
    write_restart();
    if (page_) page_->record();
  }

  void write(const Summary& summary) {
    if (restart_) restart_->close();
    write_summary_files(folder_.path(), simulation_.model(), summary);
    folder_.write("summary.csv", summary_table(summary));
    folder_.write("steps.csv", steps_table(simulation_.steps()));
    if (page_) folder_.write("report.html", page_->html());
  }

  /// The print file says that a run is whole, so it goes first and comes back last, and nothing is
  /// left of an earlier run that would pass for part of this one.
  void commit(std::string_view printed) {
    const std::string& name = simulation_.model().name;
    folder_.write(name + ".PRT", printed);
    std::error_code ignored;
    std::filesystem::remove(destination_ / (name + ".PRT"), ignored);
    for (const char* ending : {".SMSPEC", ".UNSMRY", ".UNRST", ".ESMRY", ".RSM", ".RFT"}) {
      std::filesystem::remove(destination_ / (name + ending), ignored);
    }
    if (!page_) std::filesystem::remove(destination_ / "report.html", ignored);
    folder_.commit(name + ".PRT");
  }

 private:
  void write_restart() {
    const std::size_t report = simulation_.period();
    if (!restart_ || !requests_[report].wanted) return;
    const Case& model = simulation_.model();
    const State& state = simulation_.state();
    std::vector<CellField> fields = solution_fields(model, state);
    for (const bool reservoir : {false, true}) {
      if (!(reservoir ? requests_[report].reservoir_flows : requests_[report].surface_flows))
        continue;
      if (!faces_) faces_.emplace(model.grid);
      std::ranges::move(flux_fields(model, *faces_, state, simulation_.face_rates(), reservoir),
                        std::back_inserter(fields));
    }
    restart_->write(report, fields, state.wells);
  }

  std::filesystem::path destination_;
  StagedFolder folder_;
  const Simulation& simulation_;
  std::vector<RestartRequest> requests_;
  std::optional<RestartFile> restart_;
  std::optional<FaceLayout> faces_;
  std::optional<ForecastReport> page_;
};

const Deck& runnable(const Deck& deck) {
  if (deck.single_phase()) throw InputError(refusal_message(deck.refusals));
  if (deck.model->schedule.periods.empty()) {
    throw InputError(fmt::format(
        "{} has no report steps; add DATES or TSTEP to its SCHEDULE section", deck.model->name));
  }
  return deck;
}

}  // namespace

class Run::Implementation {
 public:
  Implementation(const Deck& deck, RunOptions chosen, Stopwatch since_start)
      : options(std::move(chosen)),
        stopwatch(since_start),
        warnings(deck.warnings),
        summary(runnable(deck).model, deck.requests.summary, deck.description.regions),
        simulation(deck.model, simulation_options()) {
    summary.start(simulation.state());
    for (const Phases& held : simulation.state().in_place) initial_oil += held.oil;
    if (!summary.missing().empty())
      warn("these summary vectors are asked for and not written:" + join(summary.missing()));
    if (options.output) output.emplace(options, deck, simulation);
  }

  void advance() {
    if (simulation.finished()) throw InputError("the run has reached its last report date");
    if (std::exchange(broken, true))
      throw InputError("the run was stopped in mid-step; start a new one");
    simulation.advance();
    summary.record(simulation.state());
    if (output) output->record();
    if (output && simulation.finished()) output->write(summary);
    seconds = stopwatch.seconds();
    if (output && simulation.finished()) {
      output->commit(print_file(simulation.model(), warnings, closing_summary()));
      output.reset();
    }
    broken = false;
  }

  std::string closing_summary() const;

  RunOptions options;
  Stopwatch stopwatch;
  std::vector<std::string> warnings;
  std::mutex warnings_mutex;
  Summary summary;
  Simulation simulation;
  std::optional<Output> output;
  double initial_oil = 0.0;
  double seconds = 0.0;
  bool broken = false;

 private:
  void warn(std::string_view message) {
    const std::lock_guard lock(warnings_mutex);
    warnings.emplace_back(message);
    options.monitor.warn(message);
  }

  SimulationOptions simulation_options() {
    SimulationOptions chosen;
    chosen.tolerance = options.tolerance;
    chosen.step_scale = options.step_scale;
    const Methods methods =
        choose_methods(options.proposal, options.preconditioner, options.model, options.monitor);
    chosen.proposer = options.proposer ? options.proposer : methods.proposer;
    chosen.make_preconditioner = methods.make_preconditioner;
    chosen.on_step = [this](const FlowStep& step) {
      summary.step(simulation.state(), step.duration);
    };
    chosen.monitor = {options.monitor.on_progress, [this](std::string_view text) { warn(text); }};
    return chosen;
  }
};

std::string Run::Implementation::closing_summary() const {
  const Case& model = simulation.model();
  WellFlow total;
  for (const WellState& well : simulation.state().wells) {
    total.produced += well.total.produced;
    total.injected += well.total.injected;
  }
  StepRecord worst;
  for (const StepRecord& step : simulation.steps()) {
    worst.iterations += step.iterations;
    worst.relative_bound = std::max(worst.relative_bound, step.relative_bound);
    worst.continuity_defect = std::max(worst.continuity_defect, step.continuity_defect);
    worst.water_balance = std::max(worst.water_balance, step.water_balance);
    worst.oil_balance = std::max(worst.oil_balance, step.oil_balance);
  }
  const auto volume = [&](double value) {
    return fmt::format("{:.7g} {}", value / model.units.surface_volume.size,
                       model.units.surface_volume.label);
  };
  const Timings& timings = simulation.timings();
  return fmt::format("{}: {} cells, {} wells, {:g} days\n", model.name, model.grid.cell_count(),
                     model.schedule.well_names.size(), simulation.state().time / units::day) +
         fmt::format("  Oil recovered   {}, {:.1f}% of the oil in place\n",
                     volume(total.produced.oil),
                     initial_oil > 0.0 ? 100.0 * total.produced.oil / initial_oil : 0.0) +
         fmt::format("  Water           {} injected, {} produced\n", volume(total.injected),
                     volume(total.produced.water)) +
         fmt::format(
             "  Worst bound     {:.3g} (tolerance {:g}), in {} pressure solves of {} iterations in "
             "all\n",
             worst.relative_bound, options.tolerance, simulation.steps().size(), worst.iterations) +
         fmt::format("  Mass balance    oil {:.1e}, water {:.1e}, continuity {:.1e}, at worst\n",
                     worst.oil_balance, worst.water_balance, worst.continuity_defect) +
         fmt::format(
             "  Time            {:.3f} s (assembly {:.3f}, pressure {:.3f}, transport {:.3f})\n",
             seconds, timings.assembly, timings.pressure, timings.transport);
}

// Taking the deck lets a caller give up its memory.
Run::Run(Deck deck, RunOptions options)  // NOLINT(performance-unnecessary-value-param)
    : implementation_(std::make_unique<Implementation>(deck, std::move(options), Stopwatch())) {}

Run::Run(const std::filesystem::path& path, const RunOptions& options) {
  const Stopwatch stopwatch;
  validate_tolerance(options.tolerance);
  implementation_ = std::make_unique<Implementation>(
      load_case(path, Unsupported::refuse, options.monitor), options, stopwatch);
  release_freed_memory(simulation().model().grid.cell_count());
}

Run::~Run() = default;

void Run::advance() {
  implementation_->advance();
}

void Run::finish() {
  while (!finished()) advance();
}

const Simulation& Run::simulation() const {
  return implementation_->simulation;
}

const Summary& Run::summary() const {
  return implementation_->summary;
}

std::string Run::closing_summary() const {
  return implementation_->closing_summary();
}

}  // namespace porograph
