#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/parallel.hpp"

namespace porograph {

double dot(std::span<const double> a, std::span<const double> b);

inline double norm(std::span<const double> a) {
  return std::sqrt(dot(a, a));
}

/// Assignment from any array to any vector, on every thread.
template <class From, class To>
void copy(const From& from, To& to) {
  to.resize(from.size());
  vector_each(static_cast<Index>(from.size()),
              [source = from.data(), target = to.data()](Index at) { target[at] = source[at]; });
}

inline std::vector<double> to_vector(std::span<const double> values) {
  return {values.begin(), values.end()};
}

/// y = a x + b y.
void combine(double a, std::span<const double> x, double b, std::span<double> y);

/// a - b.
std::vector<double> difference(std::span<const double> a, std::span<const double> b);

/// part / whole, with 0 / 0 taken as 0.
inline double ratio(double part, double whole) {
  return part == 0.0 ? 0.0 : part / whole;
}

}  // namespace porograph
