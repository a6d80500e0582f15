#include "forecast/run.hpp"

#include <fmt/core.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "forecast/cell_array.hpp"
#include "forecast/output.hpp"
#include "forecast/state_file.hpp"
#include "results/run_files.hpp"

namespace porograph {
namespace {

std::string join(std::span<const std::string> words) {
  constexpr std::size_t most = 200;
  std::string text;
  for (const std::string& word : words.first(std::min(words.size(), most))) text += " " + word;
  return words.size() > most ? fmt::format("{} and {} more", text, words.size() - most) : text;
}

/// Times within this many seconds of a report date are that date.
constexpr double same_time = 1e-3;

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
        arrays(deck.arrays),
        simulation(
            runnable(deck).model,
            options.saved ? options.saved->moment_for(*deck.model) : first_moment(*deck.model),
            options.saved ? options.saved->steps : std::vector<StepRecord>(), simulation_options()),
        summary(
            deck.model,
            std::make_shared<const SummaryPlan>(deck.requests.summary, deck.description.regions),
            simulation.state(), options.saved ? options.saved->summary : SummaryHistory()) {
    options.saved.reset();
    if (!summary.missing().empty())
      warn("these summary vectors are asked for and not written:" + join(summary.missing()));
    if (options.output) output.emplace(*options.output, options.report, deck, simulation);
  }

  Implementation(const Implementation& parent, RunOptions chosen)
      : options(std::move(chosen)),
        warnings(parent.warnings),
        arrays(parent.arrays),
        simulation(parent.simulation.shared_model(), parent.simulation.moment(),
                   {parent.simulation.steps().begin(), parent.simulation.steps().end()},
                   simulation_options()),
        summary(simulation.shared_model(), parent.summary.plan(), simulation.state(),
                parent.summary.history()) {
    options.output.reset();
  }

  /// To the next report date, or to `time` if that comes first.
  void advance(double time) {
    const std::size_t period = simulation.period();
    broken = true;
    simulation.advance(time);
    summary.record(simulation.state());
    if (output && simulation.period() > period) output->record();
    if (output && simulation.finished()) output->write(summary);
    seconds = stopwatch.seconds();
    if (output && simulation.finished()) {
      output->commit(print_file(simulation.model(), warnings, closing_summary()));
      output.reset();
    }
    broken = false;
  }

  /// This, unless it was stopped between two dates.
  Implementation& whole() {
    if (broken) throw std::runtime_error("this run was stopped inside a step; start a new one");
    return *this;
  }

  std::string closing_summary() const;

  RunOptions options;
  Stopwatch stopwatch;
  std::vector<std::string> warnings;
  std::mutex warnings_mutex;
  CellArrays arrays;
  Simulation simulation;
  Summary summary;
  std::optional<RunOutput> output;
  double seconds = 0.0;
  bool broken = false;

 private:
  void warn(std::string_view message) {
    const std::lock_guard lock(warnings_mutex);
    warnings.emplace_back(message);
    options.monitor.warn(message);
  }

  SimulationOptions simulation_options() {
    return {options.settings(),
            options.methods,
            {},
            {options.monitor.on_progress, [this](std::string_view text) { warn(text); }}};
  }
};

std::string Run::Implementation::closing_summary() const {
  const Case& model = simulation.model();
  const WellFlow& total = simulation.state().field_total();
  const double initial_oil = simulation.state().initial_oil();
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
                     simulation.state().wells.size(), simulation.state().time / units::day) +
         fmt::format("  Oil recovered   {}, {:.1f}% of the oil in place\n",
                     volume(total.produced.oil),
                     initial_oil > 0.0 ? 100.0 * total.produced.oil / initial_oil : 0.0) +
         fmt::format("  Water           {} injected, {} produced\n", volume(total.injected),
                     volume(total.produced.water)) +
         fmt::format(
             "  Worst bound     {:.3g} (tolerance {:g}), in {} pressure solves of {} iterations in "
             "all\n",
             worst.relative_bound, options.settings().tolerance, simulation.steps().size(),
             worst.iterations) +
         fmt::format("  Mass balance    oil {:.1e}, water {:.1e}, continuity {:.1e}, at worst\n",
                     worst.oil_balance, worst.water_balance, worst.continuity_defect) +
         fmt::format(
             "  Time            {:.3f} s (assembly {:.3f}, pressure {:.3f}, transport {:.3f})\n",
             seconds, timings.assembly, timings.pressure, timings.transport);
}

// Taking the deck lets a caller give up its memory.
Run::Run(Deck deck, RunOptions options)  // NOLINT(performance-unnecessary-value-param)
    : implementation_(std::make_unique<Implementation>(deck, std::move(options), Stopwatch())) {}

Run::Run(const std::filesystem::path& path, const RunOptions& options, const DeckOptions& changes,
         CaseReader read) {
  const Stopwatch stopwatch;
  options.settings();  // A bad choice is refused before a large deck is read.
  implementation_ = std::make_unique<Implementation>(
      read(path, Unsupported::refuse, options.monitor, changes), options, stopwatch);
  release_freed_memory(simulation().model().grid.cell_count());
}

Run::Run(const Run& parent, RunOptions options)
    : implementation_(
          std::make_unique<Implementation>(parent.implementation_->whole(), std::move(options))) {}

Run::~Run() = default;

void Run::advance() {
  if (finished()) throw InputError("the run has reached its last report date");
  implementation_->advance(unlimited);
}

void Run::advance_by(double duration) {
  if (!(duration >= 1e-6 * units::day && duration <= 1e6 * units::day)) {
    throw InputError(
        fmt::format("cannot advance by {} days; expected 1e-6 to 1e6", duration / units::day));
  }
  const std::vector<Period>& periods = simulation().model().schedule.periods;
  double end = simulation().state().time + duration;
  const auto near = std::ranges::lower_bound(periods, end - same_time, {}, &Period::end);
  if (near != periods.end() && near->end <= end + same_time) end = near->end;
  if (options().output && end > periods.back().end) {
    throw InputError(
        fmt::format("a run that writes files ends on day {:g}, its last report date; "
                    "add dates to the deck, or go on in a fork",
                    periods.back().end / units::day));
  }
  while (simulation().state().time < end) implementation_->advance(end);
}

void Run::finish() {
  while (!finished()) advance();
}

void Run::control(std::string_view well, const WellOrder& order) {
  const Index at = find_well(controls(), well);
  const WellSettings settings = ordered(controls().wells[at], order, simulation().model().units);
  implementation_->simulation.steer({at, order.status ? Restatement::status : 0}, settings);
}

void Run::add_well(const NewWell& well, const WellOrder& order) {
  const Case& model = simulation().model();
  const WellSettings settings =
      ordered(drilled(well, controls(), model, implementation_->arrays), order, model.units);
  if (!order.sets_limit())
    throw InputError(fmt::format("well {}: give a rate or a bhp", well.name));
  implementation_->simulation.steer({static_cast<Index>(controls().wells.size())}, settings);
  implementation_->summary.add_wells(simulation().state());
}

std::vector<WellView> Run::wells() {
  return well_views(controls(), simulation().state(), simulation().model().units);
}

const Controls& Run::controls() {
  return implementation_->whole().simulation.controls();
}

void Run::save(const std::filesystem::path& path) const {
  write_state_file(path, options(), simulation(), summary().history());
}

std::vector<double> Run::array(std::string_view name) const {
  return cell_array(name, simulation().model(), implementation_->arrays, simulation().state());
}

const RunOptions& Run::options() const {
  return implementation_->options;
}

const Simulation& Run::simulation() const {
  return implementation_->whole().simulation;
}

const Summary& Run::summary() const {
  return implementation_->whole().summary;
}

std::string Run::closing_summary() const {
  return implementation_->whole().closing_summary();
}

}  // namespace porograph
