#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "connectivity/hydraulic.hpp"
#include "connectivity/ranking.hpp"
#include "connectivity/transient.hpp"
#include "learning/study/methods.hpp"

namespace porograph::study {
namespace {

using connectivity::rank_correlation;
using connectivity::top_agreement;

constexpr PaperFigure paper[]{
    {"line drive", "tracer 0.25 PVI", "matrix_spearman", 0.744},
    {"line drive", "tracer 0.5 PVI", "matrix_spearman", 0.769},
    {"line drive", "tracer 1 PVI", "matrix_spearman", 0.773},
    {"line drive", "tracer 0.25 PVI", "row_spearman", 0.590},
    {"line drive", "tracer 0.5 PVI", "row_spearman", 0.632},
    {"line drive", "tracer 1 PVI", "row_spearman", 0.583},
    {"line drive", "tracer 0.25 PVI", "top_agreement", 0.694},
    {"line drive", "tracer 0.5 PVI", "top_agreement", 0.736},
    {"line drive", "tracer 1 PVI", "top_agreement", 0.750},
    {"line drive", "tracer 0.25 PVI", "recovered", 0.011},
    {"line drive", "tracer 0.5 PVI", "recovered", 0.087},
    {"line drive", "tracer 1 PVI", "recovered", 0.305},
    {"line drive", "tracer 0.25 PVI", "rows_without_recovery", 0.0},
    {"moderate", "tracer 0.5 PVI", "row_spearman", 0.681},
    {"strong", "tracer 0.5 PVI", "row_spearman", 0.583},
    {"line drive", "breakthrough", "censored", 0.0417},
    {"line drive", "breakthrough", "row_spearman", 0.556},
    {"line drive", "breakthrough", "top_agreement", 0.694},
    {"line drive", "tracer", "largest_mass_error", 1.43e-10},
};

/// Enough that the implicit steps smear a front far less than the mesh does.
constexpr int tracer_steps = 2000;
constexpr std::size_t larger_sample = 10;

struct Responses {
  connectivity::Pairs hydraulic;
  connectivity::TracerResponse tracer;
};

/// Single-phase flow, at equal rates.
Responses respond(const Reservoir& reservoir) {
  const Grid& grid = reservoir.grid;
  connectivity::Wells wells;
  for (const WellPatch& well : reservoir.wells) {
    (well.injector ? wells.injectors : wells.producers).push_back(well.cells);
  }
  const PressureSystem system =
      reservoir.system(0, std::vector(grid.cell_count(), Reservoir::initial_saturation));
  PressureSolver solver;
  const std::span<const double> flux = solver.solve_exactly(system).flux.edges();
  return {
      connectivity::hydraulic_response(system, wells, 1e-9).share,
      connectivity::tracer_response({grid.cell_count(), grid.faces, flux, grid.pore_volume, wells},
                                    {.steps = tracer_steps})};
}

std::string method_at(double pore_volumes) {
  return fmt::format("tracer {} PVI", pore_volumes);
}

void score(const Responses& responses, Scores& scores) {
  const connectivity::Pairs& hydraulic = responses.hydraulic;
  for (const auto& horizon : responses.tracer.horizons) {
    const std::string method = method_at(horizon.pore_volumes);
    scores.add(method, "matrix_spearman", rank_correlation(hydraulic.values, horizon.share.values));
    for (std::size_t i = 0; i < hydraulic.injectors; ++i) {
      scores.add(method, "row_spearman", rank_correlation(hydraulic.row(i), horizon.share.row(i)));
      scores.add(method, "top_agreement", top_agreement(hydraulic.row(i), horizon.share.row(i)));
      scores.add(method, "recovered", 1.0 - horizon.unrecovered[i]);
      scores.add(method, "rows_without_recovery", std::isnan(horizon.share(i, 0)) ? 1.0 : 0.0);
    }
  }
  connectivity::Pairs earliness = responses.tracer.breakthrough;
  for (double& time : earliness.values) {
    scores.add("breakthrough", "censored", std::isnan(time) ? 1.0 : 0.0);
    time = -time;
  }
  for (std::size_t i = 0; i < hydraulic.injectors; ++i) {
    scores.add("breakthrough", "row_spearman",
               rank_correlation(hydraulic.row(i), earliness.row(i)));
    scores.add("breakthrough", "top_agreement", top_agreement(hydraulic.row(i), earliness.row(i)));
  }
}

struct Sample {
  std::vector<Scores> scores;
  Responses last;
};

/// The first half is moderately heterogeneous, and the second strongly.
Sample survey(const Laboratory& lab, const std::string& name, Suite::Layout layout,
              std::size_t count, Findings& findings) {
  std::vector<Responses> responses(count);
  auto scores = lab.score(name, count, [&](std::size_t i, Scores& one) {
    Suite suite = find_suite(i < count / 2 ? "line-drive" : "line-drive-strong");
    suite.layout = layout;
    responses[i] = respond(generate_reservoir(suite, lab.seed(name, i)));
    score(responses[i], one);
  });
  findings.add_means(name, scores);
  double mass_error = 0.0;
  for (const Responses& one : responses) mass_error = std::max(mass_error, one.tracer.mass_error);
  findings.add(name, "tracer", "largest_mass_error", mass_error, count);
  return {std::move(scores), std::move(responses.back())};
}

std::string run(Laboratory& lab, Findings& findings) {
  using Layout = Suite::Layout;
  const std::size_t count = lab.request().connectivity_reservoirs;
  const Sample sample = survey(lab, "line drive", Layout::line_drive, count, findings);
  findings.add_means("moderate", std::span(sample.scores).first(count / 2));
  findings.add_means("strong", std::span(sample.scores).subspan(count / 2));
  survey(lab, "larger sample", Layout::line_drive, larger_sample * count, findings);
  survey(lab, "random wells", Layout::scattered, count, findings);

  const Names cases{"line drive", "moderate", "strong", "larger sample", "random wells"};
  const std::string half = method_at(0.5);
  findings.plot("Rank agreement with the hydraulic response", {"Mean Spearman of an injector"},
                cases, {half, "breakthrough"}, "row_spearman");
  findings.plot("The same strongest producer", {"Share of injectors"}, cases,
                {half, "breakthrough"}, "top_agreement");
  report::Matrix matrix{.caption = "The last strongly heterogeneous line drive.",
                        .rows = {"I1", "I2", "I3"},
                        .columns = {"P1", "P2", "P3"}};
  for (const auto& [title, pairs] :
       {std::pair{"Hydraulic response", &sample.last.hydraulic},
        {"Tracer at 0.5 PVI", &sample.last.tracer.horizons[1].share}}) {
    matrix.title = title;
    matrix.values = pairs->values;
    findings.page().add(matrix);
  }
  return fmt::format(
      "at 0.5 pore volumes injected, hydraulic response and tracer rank an injector's producers "
      "with a mean Spearman correlation of {:.3f}, and agree on the strongest for {} of injectors.",
      findings.find("line drive", half, "row_spearman").value,
      findings.range({"line drive"}, half, "top_agreement"));
}

}  // namespace

Study connectivity_study() {
  return {"Connectivity",
          "Sections 3.6, 5.3, A6 and A10. Three injectors and three producers. The paper does not "
          "give their places: the line drive was chosen to match its tracer recoveries, so wells "
          "at random stand beside it, as does a sample ten times larger.",
          paper, run};
}

}  // namespace porograph::study
