#pragma once

#include <cmath>
#include <span>

namespace porograph {

double dot(std::span<const double> a, std::span<const double> b);

inline double norm(std::span<const double> a) {
  return std::sqrt(dot(a, a));
}

/// y = a x + b y.
void combine(double a, std::span<const double> x, double b, std::span<double> y);

}  // namespace porograph
