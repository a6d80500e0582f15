#include "learning/train/learned_samples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "deck/deck.hpp"
#include "engine/simulation.hpp"
#include "learning/generate/field.hpp"
#include "learning/generate/reservoir_file.hpp"
#include "learning/generate/suites.hpp"

namespace porograph {
namespace {

constexpr double first_step = 30.0 * units::day;

Sample keep(const std::shared_ptr<const Case>& model, const ReservoirStep& step) {
  Sample sample{{model, &model->grid},
                step.system,
                {step.saturation.begin(), step.saturation.end()},
                {step.previous_pressure.begin(), step.previous_pressure.end()}};
  sample.system.impose_fixed(sample.start);
  return sample;
}

}  // namespace

std::shared_ptr<const Case> read_any_case(const std::filesystem::path& path,
                                          const Monitor& monitor) {
  if (is_reservoir_file(path)) return std::make_shared<const Case>(read_reservoir_case(path));
  const Deck deck = read_deck(path, Unsupported::single_phase, monitor);
  if (deck.single_phase()) {
    monitor.warn(fmt::format("using single-phase flow on this deck's grid and wells, because {}",
                             deck.refusals.front().text()));
  }
  return deck.model;
}

Sample first_sample(const std::shared_ptr<const Case>& model) {
  SimulationOptions options;
  options.settings.tolerance = 0.1;
  Simulation simulation(model, options);
  return keep(model, simulation.probe(first_step).problem);
}

std::vector<Sample> run_samples(const std::shared_ptr<const Case>& model, int count,
                                const Monitor& monitor) {
  std::vector<Sample> samples{first_sample(model)};
  const std::size_t periods = model->schedule.periods.size();
  const std::size_t later = std::min<std::size_t>(count - 1, periods);
  SimulationOptions options;
  options.monitor = monitor;
  Simulation simulation(model, options);
  for (std::size_t next = 1; next <= later; ++next) {
    while (simulation.period() < next * periods / later) simulation.advance();
    samples.push_back(keep(model, simulation.probe(first_step).problem));
  }
  return samples;
}

Sample field_sample(std::uint64_t seed, int cells) {
  return first_sample(std::make_shared<const Case>(generate_field(seed, cells)));
}

Sample voronoi_sample(std::string_view suite, std::uint64_t seed, int cells) {
  const auto reservoir =
      std::make_shared<const Reservoir>(generate_reservoir(find_suite(suite), seed, cells));
  const std::vector<double> saturation(reservoir->grid.cell_count(), Reservoir::initial_saturation);
  return {{reservoir, &reservoir->grid},
          reservoir->system(0, saturation),
          saturation,
          std::vector<double>(saturation.size())};
}

}  // namespace porograph
