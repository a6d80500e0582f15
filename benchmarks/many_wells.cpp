// Times the hydraulic matrix as wells are added to a deck's grid, on one thread:
//   bench_many_wells DECK
// Half the wells inject. hypre's BoomerAMG-CG gets its best settings and the loosest residual that
// gives shares within 1e-6; its times are those of four injectors, scaled up. Ours has the proof.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "connectivity/hydraulic.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "deck/deck.hpp"
#include "peers/hypre.hpp"

namespace porograph::peers {
namespace {

constexpr double accuracy = 1e-6;
constexpr std::size_t sampled_injectors = 4;

struct Pattern {
  PressureSystem system;
  connectivity::Wells wells;
};

/// Vertical wells in random columns. A perforation conducts as its cell's faces do on average.
Pattern drill(const Grid& grid, Index well_count) {
  std::map<Index, std::vector<Index>> by_place;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    by_place[grid.layout->box_index[cell] % (grid.layout->size[0] * grid.layout->size[1])]
        .push_back(cell);
  }
  std::vector<double> factor(grid.cell_count());
  for (std::size_t face = 0; face < grid.faces.size(); ++face) {
    for (const Index cell : {grid.faces[face].from, grid.faces[face].to})
      factor[cell] += grid.transmissibility[face] / 6.0;
  }

  Pattern pattern;
  Random random(1);
  LargeVector<Edge> edges = grid.faces;
  LargeVector<double> conductance = grid.transmissibility;
  for (Index node = grid.cell_count(); node < grid.cell_count() + well_count; ++node) {
    const auto column =
        by_place.extract(std::next(by_place.begin(), random.below(by_place.size())));
    for (const Index cell : column.mapped())
      edges.push_back({cell, node}), conductance.push_back(factor[cell]);
    (node % 2 == 0 ? pattern.wells.injectors : pattern.wells.producers).push_back({node});
  }
  pattern.system = PressureSystem(std::make_shared<Graph>(grid.cell_count() + well_count, edges));
  pattern.system.conductance = conductance;
  for (const auto& well : pattern.wells.producers) pattern.system.fixed.push_back(well[0]);
  return pattern;
}

double share_error(const Pattern& pattern, std::span<const double> pressure,
                   std::span<const double> exact) {
  const std::vector<double> flux = pattern.system.darcy_flux(pressure);
  std::vector<double> inflow(pressure.size());
  for (std::size_t e = 0; e < flux.size(); ++e)
    inflow[pattern.system.graph->edges()[e].to] += flux[e];
  double error = 0.0;
  for (std::size_t b = 0; b < exact.size(); ++b)
    error = std::max(error, std::abs(inflow[pattern.wells.producers[b][0]] - exact[b]));
  return error;
}

struct Times {
  double set_up = HUGE_VAL;
  double solve = 0.0;  ///< The mean for one injector.
};

Times time_hypre(const Pattern& pattern, const HypreMatrix& matrix, HypreSettings settings,
                 const connectivity::Pairs& exact) {
  const Stopwatch setting_up;
  const BoomerAmg amg(matrix, settings);
  Times times{setting_up.seconds()};
  const std::size_t count = std::min(sampled_injectors, exact.injectors);
  for (std::size_t a = 0; a < count; ++a) {
    std::vector<double> load(pattern.system.node_count());
    load[pattern.wells.injectors[a][0]] = 1.0;
    double seconds = HUGE_VAL;
    for (int digits = 4; digits <= 12 && std::isinf(seconds); ++digits) {
      const Stopwatch solving;
      const std::vector<double> pressure = amg.solve(matrix, load, 500, std::pow(10.0, -digits));
      const double taken = solving.seconds();
      if (share_error(pattern, pressure, exact.row(a)) <= accuracy) seconds = taken;
    }
    times.solve += seconds / static_cast<double>(count);
  }
  return times;
}

void run(const char* deck) {
  start_hypre();
  const auto model = read_deck(deck, Unsupported::single_phase).model;
  fmt::print("wells\tours\thypre, cold for each well\thypre, one set-up and each injector\n");
  for (const Index count : {4, 16, 64, 256}) {
    const Pattern pattern = drill(model->grid, count);
    const Stopwatch stopwatch;
    const auto response = connectivity::hydraulic_response(pattern.system, pattern.wells, accuracy);
    const double ours = stopwatch.seconds();

    const Matrix assembled(pattern.system);
    const HypreMatrix matrix(assembled);
    double cold = HUGE_VAL, shared = HUGE_VAL;
    for (const HypreSettings settings : hypre_candidates) {
      const auto [set_up, solve] = time_hypre(pattern, matrix, settings, response.share);
      cold = std::min(cold, count * (set_up + solve));
      shared = std::min(shared, set_up + 0.5 * count * solve);
    }
    fmt::print("{}\t{:.3f}\t{:.3f}\t{:.3f}\n", count, ours, cold, shared);
  }
}

}  // namespace
}  // namespace porograph::peers

int main(int count, char** words) try {
  if (count != 2) throw std::runtime_error("usage: bench_many_wells DECK");
  porograph::with_threads(1, [&] { porograph::peers::run(words[1]); });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
