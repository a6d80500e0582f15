#include "forecast/check.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <set>

#include "engine/simulation.hpp"
#include "numerics/graph/graph.hpp"
#include "physics/initial_state.hpp"
#include "results/summary.hpp"

namespace porograph {
namespace {

std::string list_keywords(const Deck& deck) {
  std::string text;
  if (deck.single_phase()) text += "Refused, because these would change the answer:\n";
  for (const Finding& finding : deck.refusals) text += fmt::format("  {}\n", finding.text());
  std::map<std::string, std::string> by_reason;
  for (const Finding& finding : deck.ignored) by_reason[finding.reason] += " " + finding.keyword;
  if (!by_reason.empty()) text += "Ignored, because these do not matter here:\n";
  for (const auto& [reason, keywords] : by_reason)
    text += fmt::format("  {}:{}\n", reason, keywords);
  if (deck.single_phase()) return text;

  const Summary summary(
      deck.model,
      std::make_shared<const SummaryPlan>(deck.requests.summary, deck.description.regions),
      first_moment(*deck.model).state);
  if (summary.missing().empty()) return text;
  text += "Summary vectors that are asked for and not written:\n ";
  for (const std::string& key : summary.missing()) text += " " + key;
  return text + "\n";
}

std::string list_volumes(const Deck& deck) {
  const Case& model = *deck.model;
  const Grid& grid = model.grid;
  const UnitSystem::Unit& pores = model.units.reservoir_volume;
  std::string text =
      fmt::format("Cells           {} active; {} more are deactivated for lack of pore volume\n",
                  grid.cell_count(), deck.cells_without_volume);
  text += fmt::format("Schedule        {} wells, {} report steps\n",
                      model.schedule.well_names.size(), model.schedule.periods.size());
  text += fmt::format(
      "Pore volume     {:.7g} {}, at the reference pressure\n",
      std::accumulate(grid.pore_volume.begin(), grid.pore_volume.end(), 0.0) / pores.size,
      pores.label);
  if (deck.single_phase()) return text + "Oil in place    not known for a deck that is refused\n";
  const Field<Phases> cells = initial_state(model).in_place;
  const Phases held = std::accumulate(cells.begin(), cells.end(), Phases{});
  const UnitSystem::Unit& surface = model.units.surface_volume;
  return text + fmt::format("Oil in place    {0:.7g} {2}\nWater in place  {1:.7g} {2}\n",
                            held.oil / surface.size, held.water / surface.size, surface.label);
}

struct Compartment {
  Index first_cell = no_index;
  Index cells = 0;
  double pore_volume = 0.0;
  std::set<Index> wells;
};

std::vector<Compartment> find_compartments(const Case& model) {
  const std::vector<Index> part = compartments(model.grid.cell_count(), model.grid.faces);
  std::vector<Compartment> found(std::ranges::max(part) + 1);
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) {
    Compartment& compartment = found[part[cell]];
    if (compartment.cells++ == 0) compartment.first_cell = cell;
    compartment.pore_volume += model.grid.pore_volume[cell];
  }
  for (const Period& period : model.schedule.periods) {
    for (Index well = 0; well < std::ssize(period.controls->wells); ++well) {
      for (const Completion& completion : period.controls->wells[well].completions) {
        found[part[completion.cell]].wells.insert(well);
      }
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &Compartment::pore_volume);
  return found;
}

std::string list_compartments(const Case& model) {
  const std::vector<Compartment> found = find_compartments(model);
  std::string text = fmt::format("Compartments    {}\n", found.size());
  constexpr std::size_t most = 20;
  for (std::size_t n = 0; n < std::min(found.size(), most) && found.size() > 1; ++n) {
    const Compartment& part = found[n];
    const auto [i, j, k] = model.grid.layout ? model.grid.layout->ijk(part.first_cell)
                                             : std::array{part.first_cell, 0, 0};
    text += fmt::format("  {} cells from ({}, {}, {}), {:.4g} {}:", part.cells, i + 1, j + 1, k + 1,
                        part.pore_volume / model.units.reservoir_volume.size,
                        model.units.reservoir_volume.label);
    for (const Index well : part.wells) text += " " + model.schedule.well_names[well];
    text += part.wells.empty() ? " unreached by any well\n" : "\n";
  }
  if (found.size() > most) text += fmt::format("  and {} smaller ones\n", found.size() - most);
  return text;
}

}  // namespace

std::string check_report(const Deck& deck) {
  std::string text = list_keywords(deck);
  if (!text.empty()) text += "\n";
  text += list_volumes(deck) + list_compartments(*deck.model);
  if (!deck.warnings.empty()) text += "\nWarnings:\n";
  for (const std::string& warning : deck.warnings) text += fmt::format("  {}\n", warning);
  if (deck.single_phase()) {
    return text +
           "\n`porograph connectivity` can still analyse this deck, as "
           "single-phase flow.\n";
  }
  if (deck.model->schedule.periods.empty())
    return text + "\nThe deck has no report steps to run.\n";
  return text + "\n`porograph run` accepts this deck.\n";
}

}  // namespace porograph
