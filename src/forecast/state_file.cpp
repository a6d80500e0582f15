#include "forecast/state_file.hpp"

#include <fmt/core.h>

#include <cereal/types/map.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "model/archive.hpp"

namespace porograph {

POROGRAPH_STORED(StepRecord, x.time, x.proposal, x.iterations, x.relative_bound,
                 x.continuity_defect, x.water_balance, x.oil_balance)
POROGRAPH_STORED(SummaryVector, x.key, x.keyword, x.name, x.number, x.unit, x.values)
POROGRAPH_STORED(SummaryHistory, x.times, x.vectors)
POROGRAPH_STORED(RunChoices, x.proposal, x.preconditioner, x.tolerance, x.step_scale, x.strict)

namespace {

constexpr std::string_view kind = "state";

/// Whether the arrays have the sizes that a step relies on.
bool fits(const State& state, const Model& model) {
  const std::size_t cells = model.grid.cell_count();
  return state.pressure.size() == cells && state.aquifers.size() == model.aquifers.size() &&
         state.tracer_concentration.size() == model.tracers.size() &&
         (state.flux.empty() || state.flux.size() == model.grid.faces.size());
}

}  // namespace

SavedRun::SavedRun(const std::filesystem::path& file) : path(file) {
  const std::string bytes = read_file(file);
  try {
    std::string network;
    read_archive(kind, bytes,
                 [&](auto& archive) { archive(model, choices, network, moment, steps, summary); });
    choices.model = network;
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Moment SavedRun::moment_for(const Case& wanted) const {
  try {
    const std::string parts = differences(model, fingerprint(wanted));
    if (!parts.empty() || !fits(moment.state, wanted))
      throw InputError(
          fmt::format("its {} and the deck's differ", parts.empty() ? "sizes" : parts));
    Moment aligned = moment;
    aligned.align_with(wanted.schedule);
    return aligned;
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} is from another model than {}: {}. Give the deck, arrays and "
                    "includes that it was saved with",
                    path.string(), wanted.name, error.what()));
  }
}

void write_state_file(const std::filesystem::path& path, const RunChoices& choices,
                      const Simulation& simulation, const SummaryHistory& summary) {
  const std::string network =
      choices.model.empty() ? "" : std::filesystem::absolute(choices.model).string();
  const std::vector steps(simulation.steps().begin(), simulation.steps().end());
  write_file(path, archived(kind, [&](auto& archive) {
               archive(fingerprint(simulation.model()), choices, network, simulation.moment(),
                       steps, summary);
             }));
}

}  // namespace porograph
