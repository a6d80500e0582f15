#include "connectivity/wells.hpp"

#include <numeric>

namespace porograph::connectivity {

double Pairs::row_sum(std::size_t injector) const {
  return std::accumulate(row(injector).begin(), row(injector).end(), 0.0);
}

double Pairs::column_sum(std::size_t producer) const {
  double sum = 0.0;
  for (std::size_t a = 0; a < injectors; ++a) sum += (*this)(a, producer);
  return sum;
}

Pairs Pairs::row_shares() const {
  Pairs shares = *this;
  for (std::size_t a = 0; a < injectors; ++a) {
    const double sum = row_sum(a);
    for (std::size_t b = 0; b < producers; ++b) {
      shares(a, b) = sum > 0.0 ? shares(a, b) / sum : undefined;
    }
  }
  return shares;
}

}  // namespace porograph::connectivity
