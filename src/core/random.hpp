#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace porograph {

/// Seeded random numbers that are the same with every standard library, which the standard's own
/// distributions are not. Each `stream` of a seed is independent.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) {
    std::seed_seq words{seed, seed >> 32, stream, stream >> 32};
    bits_.seed(words);
  }

  double uniform(double low = 0.0, double high = 1.0) {
    return low + (high - low) * static_cast<double>(bits_() >> 11) * 0x1p-53;
  }
  /// One of 0 to `count - 1`.
  std::size_t below(std::size_t count) { return bits_() % count; }
  double normal() {
    const double radius = std::sqrt(-2.0 * std::log(1.0 - uniform()));
    return radius * std::cos(2.0 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace porograph
