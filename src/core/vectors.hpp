#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace porograph {

double dot(std::span<const double> a, std::span<const double> b);

inline double norm(std::span<const double> a) {
  return std::sqrt(dot(a, a));
}

/// The same as assignment, on every thread.
void copy(std::span<const double> from, std::vector<double>& to);

/// y = a x + b y.
void combine(double a, std::span<const double> x, double b, std::span<double> y);

/// a - b.
std::vector<double> difference(std::span<const double> a, std::span<const double> b);

/// part / whole, with 0 / 0 taken as 0.
inline double ratio(double part, double whole) {
  return part == 0.0 ? 0.0 : part / whole;
}

}  // namespace porograph
