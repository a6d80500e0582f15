// Prints what one core can do: its clock in GHz, and the GB/s at which it reads and writes through
// a working set.  usage: bench_limits MEBIBYTES
#include <fmt/core.h>

#include <cstdint>
#include <string>

#include "core/parallel.hpp"
#include "core/vectors.hpp"
#include "fastest.hpp"

namespace porograph {
namespace {

constexpr int repeats = 10;

/// Each multiplication waits three cycles for the last.
double gigahertz() {
  constexpr int count = 30'000'000;
  return 3e-9 * count / fastest_of(repeats, [] {
           std::uint64_t value = 1;
           for (int step = 0; step < count; ++step) {
             value *= value;
             asm volatile("" : "+r"(value));
           }
         });
}

/// Of the lines that are fetched, as a cache simulator counts them.
double gigabytes_a_second(std::size_t bytes) {
  std::vector<double> x(bytes / 2 / sizeof(double), 1.0), y = x;
  return 1e-9 * static_cast<double>(bytes) / fastest_of(repeats, [&] { combine(0.5, x, 0.5, y); });
}

}  // namespace
}  // namespace porograph

int main(int count, char** words) try {
  using namespace porograph;
  if (count != 2) throw std::invalid_argument("usage: bench_limits MEBIBYTES");
  with_threads(1, [&] {
    fmt::print("{} {}\n", gigahertz(), gigabytes_a_second(std::stoul(words[1]) << 20));
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
