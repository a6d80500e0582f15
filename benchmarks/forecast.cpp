// Prints the processor time of one forecast on one thread, with no files: the peer of
// python_call.py.
#include <fmt/core.h>

#include <ctime>

#include "core/parallel.hpp"
#include "forecast/run.hpp"

int main(int count, char** words) try {
  if (count != 2) throw std::invalid_argument("usage: bench_forecast CASE.DATA");
  const auto forecast = [&] { porograph::Run(std::filesystem::path(words[1])).finish(); };
  porograph::with_threads(1, forecast);  // Warms up, as Python's earlier calls do.
  const std::clock_t start = std::clock();
  porograph::with_threads(1, forecast);
  fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
