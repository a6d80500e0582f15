// Prints the oil that a deck produces.
#include <iostream>
#include <workflow/run.hpp>

int main(int count, char** words) try {
  if (count != 2) throw std::invalid_argument("usage: forecast CASE.DATA");
  porograph::Run run{std::filesystem::path(words[1])};
  run.finish();
  const porograph::SummaryVector& oil = run.summary()["FOPT"];
  std::cout << oil.values.back() << ' ' << oil.unit << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
