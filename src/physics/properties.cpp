#include "physics/properties.hpp"

#include "core/parallel.hpp"

namespace porograph {

std::vector<double> pore_volumes(const Model& model, std::span<const double> pressure) {
  std::vector<double> volumes(model.grid.cell_count());
  parallel_each(model.grid.cell_count(),
                [&](Index cell) { volumes[cell] = pore_volume(model, cell, pressure[cell]); });
  return volumes;
}

double mean_pressure(const Model& model, std::span<const double> pressure,
                     std::span<const double> saturation) {
  double weights = 0.0;
  double weighted = 0.0;
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) {
    const double weight =
        pressure_weight(pore_volume(model, cell, pressure[cell]), saturation[cell]);
    weights += weight;
    weighted += weight * pressure[cell];
  }
  return weighted / weights;
}

}  // namespace porograph
