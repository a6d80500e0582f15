#include "learning/generate/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/random.hpp"
#include "core/require.hpp"
#include "learning/generate/reservoir.hpp"
#include "learning/generate/suites.hpp"
#include "physics/tables.hpp"

namespace porograph {
namespace {

constexpr double initial_pressure = 200.0 * units::bar;
constexpr double porosity = 0.2;
constexpr int period_count = 40;
constexpr double period_length = 30.0 * units::day;

double log_uniform(Random& random, double low, double high) {
  return std::exp(random.uniform(std::log(low), std::log(high)));
}

bool chance(Random& random, double probability) {
  return random.uniform() < probability;
}

struct Box {
  std::array<Index, 3> size;
  std::array<double, 3> spacing;  ///< m.

  Index count() const { return size[0] * size[1] * size[2]; }
  Index stride(int axis) const { return axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1]; }
  Index along(int axis, Index at) const { return at / stride(axis) % size[axis]; }
};

Box draw_box(int cells, Random& random) {
  const double most_layers = std::max(2.0, 1.2 * std::cbrt(cells));
  const auto layers =
      static_cast<Index>(chance(random, 0.3) ? 1.0 : random.uniform(2.0, most_layers));
  const double columns = static_cast<double>(cells) / layers;
  const auto rows =
      std::max<Index>(3, std::lround(std::sqrt(columns * log_uniform(random, 0.3, 3.0))));
  const double stretch = chance(random, 0.5) ? 1.0 : log_uniform(random, 0.3, 3.0);
  return {{std::max<Index>(3, std::lround(columns / rows)), rows, layers},
          {20.0, 20.0 * stretch, log_uniform(random, 1.5, 15.0)}};
}

/// Noise of deviation 1, smoothed forwards and backwards over `length` cells along each axis.
std::vector<double> draw_noise(const Box& box, std::array<double, 3> length, Random& random) {
  std::vector<double> noise(box.count());
  for (double& value : noise) value = random.uniform(-1.0, 1.0);
  for (int axis = 0; axis < 3; ++axis) {
    const double kept = std::exp(-1.0 / length[axis]), fresh = std::sqrt(1.0 - kept * kept);
    const Index stride = box.stride(axis);
    for (Index at = 0; at < box.count(); ++at) {
      if (box.along(axis, at) > 0) noise[at] = kept * noise[at - stride] + fresh * noise[at];
    }
    for (Index at = box.count() - 1; at >= 0; --at) {
      if (box.along(axis, at) + 1 < box.size[axis])
        noise[at] = kept * noise[at + stride] + (1.0 - kept) * noise[at];
    }
  }
  const double mean = std::accumulate(noise.begin(), noise.end(), 0.0) / box.count();
  for (double& value : noise) value -= mean;
  const double squares = std::inner_product(noise.begin(), noise.end(), noise.begin(), 0.0);
  for (double& value : noise) value /= std::sqrt(squares / box.count());
  return noise;
}

/// Sinuous channels of constant width, each a few layers deep: 1 inside.
std::vector<double> draw_channels(const Box& box, Random& random) {
  std::vector<double> inside(box.count());
  const int axis = static_cast<int>(random.below(2)), across = 1 - axis;
  const double half_width = random.uniform(0.6, 3.0);
  const Index depth = 1 + static_cast<Index>(random.below(std::min(box.size[2], 4)));
  const double count =
      random.uniform(0.2, 0.6) * box.size[across] * box.size[2] / (2.0 * half_width * depth);
  for (int channel = 0; channel <= count; ++channel) {
    const double centre = random.uniform(0.0, box.size[across]), drift = random.uniform(-0.6, 0.6);
    const double swing = random.uniform(0.0, 6.0), wave = random.uniform(0.08, 0.4);
    const double phase = random.uniform(0.0, 2.0 * std::numbers::pi);
    const auto top = static_cast<Index>(random.below(box.size[2] - depth + 1));
    for (Index i = 0; i < box.size[axis]; ++i) {
      const double middle =
          centre + drift * (i - 0.5 * box.size[axis]) + swing * std::sin(wave * i + phase);
      const auto last = std::min<Index>(box.size[across], std::lround(middle + half_width));
      for (auto j = std::max<Index>(0, std::lround(middle - half_width)); j < last; ++j) {
        for (Index k = top; k < top + depth; ++k) {
          inside[i * box.stride(axis) + j * box.stride(across) + k * box.stride(2)] = 1.0;
        }
      }
    }
  }
  return inside;
}

/// For each cell of the box, m^2.
struct Permeability {
  std::vector<double> horizontal, vertical;
};

Permeability draw_rock(const Box& box, Random& random) {
  const std::array length{log_uniform(random, 0.7, 8.0), log_uniform(random, 0.7, 8.0),
                          log_uniform(random, 0.2, 3.0)};
  const std::vector<double> smooth = draw_noise(box, length, random);
  const double deviation = log_uniform(random, 0.25, 2.8);
  const double roughness = chance(random, 0.5) ? random.uniform(0.0, 0.7) * deviation : 0.0;
  const double contrast = chance(random, 0.5) ? random.uniform(1.0, 7.0) : 0.0;
  const std::vector<double> channel = draw_channels(box, random);
  const double layering = chance(random, 0.4) ? random.uniform(0.0, 1.5) : 0.0;
  const double vertical_share = log_uniform(random, 0.003, 1.0);
  const double shale = chance(random, 0.3) ? log_uniform(random, 1e-4, 0.1) : 1.0;
  std::vector<double> layer(box.size[2]), barrier(box.size[2]);
  for (double& value : layer) value = layering * random.normal();
  for (double& value : barrier) value = chance(random, 0.1) ? log_uniform(random, 1e-4, 0.1) : 1.0;

  Permeability rock;
  for (Index at = 0; at < box.count(); ++at) {
    const double log = deviation * smooth[at] + roughness * random.normal() +
                       contrast * (channel[at] - 0.7) + layer[box.along(2, at)];
    rock.horizontal.push_back(200.0 * units::millidarcy * std::exp(std::clamp(log, -12.0, 6.0)));
    rock.vertical.push_back(rock.horizontal.back() * vertical_share * barrier[box.along(2, at)] *
                            (channel[at] > 0.0 ? 1.0 : shale));
  }
  return rock;
}

/// A straight fault that follows the cells' faces.
struct Fault {
  double x, y, angle;
  double multiplier;
  double offset;  ///< In layers.

  bool beyond(const Box& box, Index at) const {
    return (box.along(0, at) - x) * std::cos(angle) + (box.along(1, at) - y) * std::sin(angle) >
           0.0;
  }
};

std::vector<Fault> draw_faults(const Box& box, Random& random) {
  std::vector<Fault> faults(chance(random, 0.5) ? 1 + random.below(4) : 0);
  for (Fault& fault : faults) {
    fault = {random.uniform(0.0, box.size[0]), random.uniform(0.0, box.size[1]),
             random.uniform(0.0, std::numbers::pi), log_uniform(random, 1e-3, 1.0),
             random.uniform(-0.3, 0.3) * (box.size[2] - 1)};
  }
  return faults;
}

/// The cell in each place of the box, or `no_index`. Each row of columns is cut short at its ends.
std::vector<Index> draw_outline(const Box& box, Random& random) {
  const double most_cut = chance(random, 0.5) ? 0.12 * box.size[0] : 0.0;
  const double left = random.uniform(0.05, 0.4), right = random.uniform(0.05, 0.4);
  std::vector<Index> cell(box.count());
  Index count = 0;
  for (Index at = 0; at < box.count(); ++at) {
    const Index i = box.along(0, at), j = box.along(1, at);
    const bool active = i + 0.5 > most_cut * std::abs(std::cos(left * j)) &&
                        box.size[0] - i - 0.5 > most_cut * std::abs(std::cos(right * j));
    cell[at] = active ? count++ : no_index;
  }
  return cell;
}

void add_faces(const Box& box, std::span<const Index> cell, const Permeability& rock,
               std::span<const Fault> faults, Grid& grid) {
  const double volume = box.spacing[0] * box.spacing[1] * box.spacing[2];
  std::vector<std::tuple<Index, Index, double>> faces;
  const auto join = [&](int axis, Index a, Index b, double share) {
    if (cell[a] == no_index || cell[b] == no_index || share < 1e-9) return;
    const std::vector<double>& k = axis == 2 ? rock.vertical : rock.horizontal;
    const double shape = volume / (box.spacing[axis] * box.spacing[axis]);
    faces.emplace_back(std::min(cell[a], cell[b]), std::max(cell[a], cell[b]),
                       share * shape * 2.0 / (1.0 / k[a] + 1.0 / k[b]));
  };
  for (Index at = 0; at < box.count(); ++at) {
    for (int axis = 0; axis < 3; ++axis) {
      if (box.along(axis, at) + 1 == box.size[axis]) continue;
      const Index next = at + box.stride(axis);
      double offset = 0.0, multiplier = 1.0;
      for (const Fault& fault : faults) {
        if (fault.beyond(box, at) == fault.beyond(box, next)) continue;
        offset += fault.beyond(box, next) ? fault.offset : -fault.offset;
        multiplier *= fault.multiplier;
      }
      for (const double shift : {std::floor(offset), std::floor(offset) + 1.0}) {
        const double layer = box.along(2, next) + shift;
        if (layer < 0.0 || layer >= box.size[2]) continue;
        join(axis, at, next + static_cast<Index>(shift) * box.stride(2),
             multiplier * (1.0 - std::abs(offset - shift)));
      }
    }
  }
  std::ranges::sort(faces);
  for (const auto& [from, to, transmissibility] : faces) {
    grid.faces.push_back({from, to});
    grid.transmissibility.push_back(transmissibility);
  }
}

Grid make_grid(const Box& box, std::span<const Index> cell, const Permeability& rock) {
  Grid grid;
  grid.layout = CartesianLayout{box.size, {}};
  for (Index at = 0; at < box.count(); ++at) {
    if (cell[at] == no_index) continue;
    const auto centre = [&](int axis) { return (box.along(axis, at) + 0.5) * box.spacing[axis]; };
    grid.layout->box_index.push_back(at);
    grid.pore_volume.push_back(porosity * box.spacing[0] * box.spacing[1] * box.spacing[2]);
    grid.depth.push_back(2000.0 + centre(2));
    grid.position.push_back({static_cast<float>(centre(0)), static_cast<float>(centre(1))});
    grid.porosity.push_back(porosity);
    grid.permeability.push_back(static_cast<float>(rock.horizontal[at]));
  }
  return grid;
}

/// Vertical wells in columns of their own: producers at a pressure, and injectors at a rate.
std::vector<WellSettings> draw_wells(const Box& box, std::span<const Index> cell, const Grid& grid,
                                     Random& random) {
  const Index columns = box.stride(2);
  std::vector<WellSettings> wells(
      std::clamp<Index>(columns / 12, 2, 2 + static_cast<Index>(random.below(23))));
  const double rate =
      0.5 * std::accumulate(grid.pore_volume.begin(), grid.pore_volume.end(), 0.0) /
      (period_count * period_length * std::floor(0.5 * static_cast<double>(wells.size())));
  std::vector<bool> taken(columns);
  for (std::size_t at = 0; at < wells.size(); ++at) {
    std::size_t column = random.below(columns);
    while (taken[column] || cell[column] == no_index) column = random.below(columns);
    taken[column] = true;
    WellSettings& well = wells[at];
    well.status = WellStatus::open;
    well.injector = at % 2 == 1;
    well.pressure_limit = well.injector ? 1e6 * units::bar : initial_pressure;
    if (well.injector) well.limits.water = rate * random.uniform(0.5, 1.5);
    const auto first = static_cast<Index>(chance(random, 0.6) ? 0 : random.below(box.size[2]));
    const double shape = random.uniform(1.0, 3.0) * box.spacing[2];
    for (Index layer = first; layer < box.size[2]; ++layer) {
      const Index open = cell[column + layer * columns];
      well.completions.push_back(
          {open, shape * grid.permeability[open], grid.depth[open], layer + 1});
    }
  }
  return wells;
}

void draw_fluids(const Box& box, Case& model, Random& random) {
  PvtRegion& pvt = model.pvt[0];
  pvt.water = incompressible_liquid(units::centipoise);
  pvt.oil = incompressible_liquid(log_uniform(random, 1.0, 12.0) * units::centipoise);
  pvt.rock_reference_pressure = initial_pressure;
  pvt.rock_compressibility =
      chance(random, 0.6) ? log_uniform(random, 1e-6, 1e-3) / units::bar : 0.0;
  model.saturation_functions.tables = {Reservoir::table()};
  const std::vector<double> sweep = draw_noise(box, {5.0, 5.0, 1.0}, random);
  const double front = random.uniform(0.3, 3.0);
  for (const Index at : model.grid.layout->box_index) {
    model.initial_saturation.push_back(sweep[at] > front ? 0.7 : Reservoir::initial_saturation);
  }
  model.initial_pressure.assign(model.initial_saturation.size(), initial_pressure);
}

}  // namespace

Case generate_field(std::uint64_t seed, int cells) {
  require_range("cells", cells, fewest_generated_cells, most_generated_cells);
  Random random(seed);
  const Box box = draw_box(cells, random);
  const Permeability rock = draw_rock(box, random);
  const std::vector<Index> cell = draw_outline(box, random);
  Case model;
  model.name = fmt::format("field-{}", seed);
  model.start = std::chrono::sys_days{std::chrono::year{2000} / 1 / 1};
  model.gravity = 0.0;
  model.grid = make_grid(box, cell, rock);
  add_faces(box, cell, rock, draw_faults(box, random), model.grid);
  draw_fluids(box, model, random);

  const auto controls =
      std::make_shared<Controls>(Controls{draw_wells(box, cell, model.grid, random)});
  std::vector<std::string>& names = model.schedule.well_names;
  for (WellSettings& well : controls->wells) {
    well.name = fmt::format("{}{}", well.injector ? 'I' : 'P', names.size() / 2 + 1);
    names.push_back(well.name);
  }
  for (int period = 1; period <= period_count; ++period) {
    model.schedule.periods.push_back({period * period_length, controls});
  }
  return model;
}

}  // namespace porograph
