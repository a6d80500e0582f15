#include "deck/deck.hpp"

#include <mutex>

#include <fmt/core.h>

#include "core/memory.hpp"
#include "deck/opm/reservoir.hpp"
#include "deck/opm/words.hpp"

namespace porograph {
namespace {

using deck::Input;

/// Readers of result files look for NAME.smspec if the name has no capital, so it gets them.
std::string case_name(const std::filesystem::path& path) {
  const std::string stem = path.stem().string();
  return std::ranges::any_of(stem, [](char c) { return c >= 'A' && c <= 'Z'; }) ? stem
                                                                                : deck::upper(stem);
}

/// Returns the date of RESTART, if the deck has one.
std::optional<deck::RestartDate> read_physics(const deck::Reservoir& reservoir,
                                              std::span<const std::array<double, 2>> extent,
                                              Case& model) {
  const Input& input = reservoir.input;
  if (input.has("NOGRAV")) model.gravity = 0.0;
  read_fluids(reservoir, model);
  read_tracers(reservoir, model);
  std::optional<deck::RestartDate> restart;
  if (input.has("RESTART")) {
    restart.emplace(input.restart_file, input.record("RESTART").getItem(1).get<int>(0), model);
    restart->read_cells(model);
    if (input.has("SWATINIT") && model.saturation_functions.has_capillary_pressure())
      restart->read_capillary_scaling(model);
  } else {
    read_initial_state(reservoir, extent, model);
  }
  std::ranges::copy(reservoir.replaced("PRESSURE"), model.initial_pressure.begin());
  std::ranges::copy(reservoir.replaced("SWAT"), model.initial_saturation.begin());
  read_aquifers(reservoir, restart ? &*restart : nullptr, model);
  return restart;
}

Deck build(Input& input, const DeckOptions& options) {
  deck::Reservoir reservoir(input);
  reservoir.replace_arrays(options.arrays);
  const auto model = std::make_shared<Case>();
  model->name = case_name(input.path);
  model->units = input.has("FIELD") ? field_units : metric_units;
  model->start = std::chrono::sys_seconds(std::chrono::seconds(reservoir.runspec.start_time()));
  Deck result;
  std::optional<deck::RestartDate> restart;
  {
    const auto extent = read_cells(reservoir, model->grid);
    read_faces(reservoir, model->grid);
    if (input.refusals.empty()) restart = read_physics(reservoir, extent, *model);
  }
  if (restart) complete_schedule(*restart, *model, input);
  input.release_schedule();
  const std::size_t warnings = input.warnings.size();
  if (input.refusals.empty()) result.requests.restart = read_schedule(reservoir, *model);
  if (!input.refusals.empty()) {
    input.warnings.resize(warnings);
    make_single_phase(reservoir, *model);
    read_schedule(reservoir, *model);
  } else if (restart) {
    start_at(*restart, input, *model, result.requests.restart);
    result.restart_file = input.restart_file;
  }
  result.description = describe_grid(reservoir, model->units);
  if (options.keep_arrays) result.arrays = keep_arrays(reservoir, result.description);
  result.model = model;
  result.files = std::move(input.files);
  result.cells_without_volume = reservoir.cells_without_volume;
  result.refusals = input.refusals;
  result.ignored = std::move(input.ignored);
  result.warnings = std::move(input.warnings);
  result.requests.summary = std::move(input.summary);
  return result;
}

Deck read_and_build(const std::filesystem::path& path, Unsupported unsupported,
                    const DeckOptions& options) {
  Input input;
  try {
    read_input(path, options, input);
    input.require("RUNSPEC", "its first section");
    for (const char* phase : {"OIL", "WATER"}) {
      if (!input.has(phase)) input.refuse(phase, "is missing; decks must declare oil and water");
    }
    if (input.refusals.empty() || unsupported == Unsupported::single_phase) {
      // opm-common checks dates with std::gmtime, whose result all threads share.
      static std::mutex calendar;
      const std::lock_guard lock(calendar);
      Deck result = build(input, options);
      if (!result.single_phase() || unsupported == Unsupported::single_phase) return result;
    }
  } catch (const InputError& error) {
    if (input.refusals.empty()) throw;
    // What was refused may be the cause.
    throw InputError(fmt::format("{}\n{}", error.what(), refusal_message(input.refusals)));
  }
  throw InputError(refusal_message(input.refusals) +
                   "\n`porograph connectivity` can still analyse this deck, as single-phase flow.");
}

}  // namespace

Deck read_deck(const std::filesystem::path& path, Unsupported unsupported, const Monitor& monitor,
               const DeckOptions& options) {
  monitor.progress("reading the deck", 0.0);
  Deck result = read_and_build(path, unsupported, options);
  release_freed_memory(result.model->grid.cell_count());

  constexpr std::size_t most_shown = 20;
  for (std::size_t n = 0; n < std::min(result.warnings.size(), most_shown); ++n) {
    monitor.warn(result.warnings[n]);
  }
  if (result.warnings.size() > most_shown) {
    monitor.warn(fmt::format("and {} more, which `porograph check` lists",
                             result.warnings.size() - most_shown));
  }
  monitor.progress("reading the deck", 1.0);
  return result;
}

std::string refusal_message(std::span<const Finding> refusals) {
  std::string message = "the deck cannot be simulated as it is written:";
  for (const Finding& finding : refusals) message += "\n  " + finding.text();
  return message;
}

}  // namespace porograph
