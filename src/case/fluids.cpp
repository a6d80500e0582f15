#include "case/fluids.hpp"

namespace porograph {

Liquid Liquid::slightly_compressible(double reference_pressure, double volume_factor,
                                     double compressibility, double viscosity,
                                     double viscosibility) {
  const auto exponential = [](double value, double rate) {
    return std::array{value, value * rate, 0.5 * value * rate * rate};
  };
  Liquid liquid;
  liquid.pieces_ = {
      {reference_pressure, exponential(1.0 / volume_factor, compressibility),
       exponential(1.0 / (volume_factor * viscosity), compressibility - viscosibility)}};
  return liquid;
}

Liquid Liquid::tabulated(std::span<const double> pressure, std::span<const double> volume_factor,
                         std::span<const double> viscosity) {
  if (pressure.size() == 1) {
    return slightly_compressible(pressure[0], volume_factor[0], 0.0, viscosity[0], 0.0);
  }
  Liquid liquid;
  liquid.pieces_.clear();
  for (std::size_t row = 0; row + 1 < pressure.size(); ++row) {
    const auto line = [&](double low, double high) {
      return std::array{low, (high - low) / (pressure[row + 1] - pressure[row]), 0.0};
    };
    const double low = 1.0 / volume_factor[row];
    const double high = 1.0 / volume_factor[row + 1];
    liquid.pieces_.push_back(
        {pressure[row], line(low, high), line(low / viscosity[row], high / viscosity[row + 1])});
  }
  return liquid;
}

}  // namespace porograph
