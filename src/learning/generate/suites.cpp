#include "learning/generate/suites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/require.hpp"
#include "core/vectors.hpp"
#include "learning/generate/voronoi.hpp"

namespace porograph {
namespace {

using Layout = Suite::Layout;
using Controls = Suite::Controls;

constexpr double side = 500.0;
constexpr Suite::Range usual_deviation = Suite{}.log_deviation;
constexpr Suite::Range usual_length = Suite{}.correlation_length;
constexpr Suite::Range strong{1.25, 1.25};
constexpr Suite::Range short_length{65.0, 65.0};

constexpr std::array all_suites{
    Suite{"id"},
    Suite{"mesh", 314},
    Suite{"heterogeneity", 173, strong, short_length},
    Suite{.name = "control", .controls = Controls::unseen},
    Suite{"combined", 314, strong, short_length, Layout::pair, Controls::unseen},
    Suite{"line-drive", 173, {0.7, 0.7}, usual_length, Layout::line_drive, Controls::steady},
    Suite{
        "line-drive-strong", 173, {1.35, 1.35}, usual_length, Layout::line_drive, Controls::steady},
    Suite{"multiwell", 173, usual_deviation, usual_length, Layout::scattered, Controls::switching},
    Suite{"multiwell-mesh", 314, usual_deviation, usual_length, Layout::scattered,
          Controls::switching},
    Suite{"multiwell-heterogeneity", 173, strong, short_length, Layout::scattered,
          Controls::switching},
    Suite{"multiwell-rapid", 173, usual_deviation, usual_length, Layout::scattered,
          Controls::rapid},
    Suite{"multiwell-combined", 314, strong, short_length, Layout::scattered, Controls::rapid},
};

/// Each part has its own random stream, so one seed gives the same rock and wells on any mesh.
enum Stream : std::uint8_t { mesh_stream, rock_stream, well_stream, control_stream };

double distance(Point a, Point b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}

/// Uniform seeds, and max(12, sqrt(seeds)) points along each side, numbered row by row.
std::vector<Point> draw_points(int cells, Random random) {
  const int along = std::max(12, static_cast<int>(std::lround(std::sqrt(cells + 4.0) - 2.0)));
  constexpr double low = 1e-7, high = 1.0 - low;
  std::vector<Point> points;
  for (int i = 0; i < along; ++i) {
    const double t = low + (high - low) * i / along;
    points.insert(points.end(), {{t, low}, {high, t}, {1.0 - t, high}, {low, 1.0 - t}});
  }
  while (std::ssize(points) < cells) {
    points.push_back({random.uniform(low, high), random.uniform(low, high)});
  }
  std::ranges::sort(points, {}, [&](Point point) {
    return std::array{std::floor(point[1] * along), point[0], point[1]};
  });
  return points;
}

/// 64 Fourier modes with covariance exp(-r^2 / 2 length^2), scaled to mean 0 and deviation 1.
std::vector<double> draw_field(std::span<const Point> points, double length, Random& random) {
  std::vector<double> field(points.size());
  for (int mode = 0; mode < 64; ++mode) {
    const Point wave{random.normal() * side / length, random.normal() * side / length};
    const double phase = random.uniform(0.0, 2.0 * std::numbers::pi);
    parallel_each(static_cast<Index>(points.size()), [&](Index i) {
      field[i] += std::cos(wave[0] * points[i][0] + wave[1] * points[i][1] + phase);
    });
  }
  const auto count = static_cast<double>(field.size());
  const double mean = std::accumulate(field.begin(), field.end(), 0.0) / count;
  for (double& value : field) value -= mean;
  const double squares = std::inner_product(field.begin(), field.end(), field.begin(), 0.0);
  for (double& value : field) value /= std::sqrt(squares / count);
  return field;
}

Grid draw_grid(const Suite& suite, std::span<const Point> points, Random random) {
  const double thickness = random.uniform(15.0, 25.0);
  const double typical = random.uniform(100.0, 220.0) * units::millidarcy;
  const double deviation = random.uniform(suite.log_deviation.low, suite.log_deviation.high);
  const double length = random.uniform(suite.correlation_length.low, suite.correlation_length.high);
  const std::vector<double> rock = draw_field(points, length, random);
  const std::vector<double> pores = draw_field(points, length, random);
  VoronoiMesh mesh = voronoi_mesh(points);

  Grid grid;
  grid.depth.assign(points.size(), 0.0);
  for (std::size_t i = 0; i < points.size(); ++i) {
    grid.position.push_back(
        {static_cast<float>(side * points[i][0]), static_cast<float>(side * points[i][1])});
    grid.permeability.push_back(static_cast<float>(typical * std::exp(deviation * rock[i])));
    grid.porosity.push_back(static_cast<float>(std::clamp(0.21 + 0.025 * pores[i], 0.13, 0.30)));
    grid.pore_volume.push_back(grid.porosity[i] * thickness * side * side * mesh.area[i]);
  }
  copy(mesh.faces, grid.faces);
  for (std::size_t e = 0; e < grid.faces.size(); ++e) {
    const auto [from, to] = grid.faces[e];
    const double harmonic = 2.0 / (1.0 / grid.permeability[from] + 1.0 / grid.permeability[to]);
    grid.transmissibility.push_back(harmonic * thickness * mesh.face_length[e] /
                                    distance(points[from], points[to]));
  }
  return grid;
}

/// Injectors and then as many producers, in the unit square.
std::vector<Point> draw_sites(Layout layout, Random& random) {
  std::vector<Point> sites;
  const auto near = [&](double x, double y, double shift) {
    sites.push_back({x + random.uniform(-shift, shift), y + random.uniform(-shift, shift)});
  };
  if (layout == Layout::pair) {
    for (const double t : {0.15, 0.85}) near(t, t, 0.05);
  } else if (layout == Layout::line_drive) {
    for (const double x : {0.2, 0.8}) {
      for (const double y : {0.2, 0.5, 0.8}) near(x, y, 0.04);
    }
  } else {
    while (sites.size() < 6) {
      near(0.5, 0.5, 0.4);
      const auto crowds = [&](Point other) { return distance(other, sites.back()) < 0.2; };
      if (std::any_of(sites.begin(), sites.end() - 1, crowds)) sites.pop_back();
    }
  }
  return sites;
}

/// Each well takes the free cells within a radius of its site, and at least three.
std::vector<WellPatch> draw_wells(Layout layout, std::span<const Point> points, Random random) {
  const std::vector<Point> sites = draw_sites(layout, random);
  const double radius = (layout == Layout::pair ? 45.0 : 15.0) / side;
  const std::size_t injectors = sites.size() / 2;
  std::vector<Index> free(points.size());
  std::iota(free.begin(), free.end(), 0);
  std::vector<WellPatch> wells;
  for (std::size_t well = 0; well < sites.size(); ++well) {
    const auto away = [&](Index cell) { return distance(points[cell], sites[well]); };
    const auto inside =
        std::ranges::count_if(free, [&](Index cell) { return away(cell) < radius; });
    const auto end = free.begin() + std::max<std::ptrdiff_t>(inside, 3);
    std::ranges::nth_element(free, end, {}, away);
    std::sort(free.begin(), end);
    wells.push_back({fmt::format("{}{}", well < injectors ? 'I' : 'P', well % injectors + 1),
                     well < injectors,
                     {free.begin(), end}});
    free.erase(free.begin(), end);
  }
  return wells;
}

/// The controls of one period. If `switched`, some wells are shut and the injectors' rates differ.
std::vector<double> draw_period(std::size_t wells, double rate, bool switched, Random& random) {
  const std::size_t half = wells / 2;
  std::vector<double> controls(wells, 1.0);
  for (std::size_t first = 0; switched && first < wells; first += half) {
    const std::size_t always_open = first + random.below(half);
    for (std::size_t well = first; well < first + half; ++well) {
      if (well < half) controls[well] = random.uniform(0.5, 1.5);
      if (random.uniform() < 0.4 && well != always_open) controls[well] = 0.0;
    }
  }
  const double total = std::accumulate(controls.data(), controls.data() + half, 0.0);
  for (std::size_t well = 0; well < half; ++well) controls[well] *= rate / total;
  return controls;
}

std::vector<std::vector<double>> draw_controls(const Suite& suite, std::size_t wells,
                                               Random random) {
  const double base = random.uniform(700.0, 1300.0) / units::day;
  const bool switched = suite.controls == Controls::switching || suite.controls == Controls::rapid;
  const auto period_of = [&](int step) {
    if (switched) return step / (suite.controls == Controls::rapid ? 2 : 8);
    return suite.controls == Controls::steady ? 0 : (6 * step + 3) / (2 * suite.steps);
  };
  constexpr std::array<Suite::Range, 3> unseen{{{0.40, 0.60}, {1.25, 1.40}, {0.65, 0.80}}};
  std::vector<std::vector<double>> controls;
  for (int step = 0; step < suite.steps; ++step) {
    if (step > 0 && period_of(step) == period_of(step - 1)) {
      controls.push_back(controls.back());
      continue;
    }
    Suite::Range range{0.8, 1.2};
    if (suite.controls == Controls::unseen) range = unseen[period_of(step)];
    if (suite.controls == Controls::steady) range = {1.0, 1.0};
    const double rate = base * random.uniform(range.low, range.high);
    controls.push_back(draw_period(wells, rate, switched, random));
  }
  return controls;
}

}  // namespace

std::span<const Suite> suites() {
  return all_suites;
}

std::string suite_names() {
  std::string names;
  for (const Suite& suite : all_suites) names.append(names.empty() ? "" : ", ").append(suite.name);
  return names;
}

const Suite& find_suite(std::string_view name) {
  const auto* found = std::ranges::find(all_suites, name, &Suite::name);
  if (found != all_suites.end()) return *found;
  throw InputError(fmt::format("there is no suite \"{}\"; choose from {}", name, suite_names()));
}

Reservoir generate_reservoir(const Suite& suite, std::uint64_t seed, int cells) {
  if (cells == 0) cells = suite.cells;
  require_range("cells", cells, fewest_generated_cells, most_generated_cells);
  require_range("steps", suite.steps, 1, 100'000);
  const std::vector<Point> points = draw_points(cells, Random(seed, mesh_stream));
  Reservoir reservoir;
  reservoir.suite = suite.name;
  reservoir.seed = seed;
  reservoir.grid = draw_grid(suite, points, Random(seed, rock_stream));
  reservoir.graph = std::make_shared<Graph>(cells, reservoir.grid.faces);
  reservoir.wells = draw_wells(suite.layout, points, Random(seed, well_stream));
  reservoir.controls = draw_controls(suite, reservoir.wells.size(), Random(seed, control_stream));
  return reservoir;
}

}  // namespace porograph
