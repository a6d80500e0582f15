#include "learning/networks/learned_range.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace porograph {
namespace {

/// A measure counts as outside only past this share of the bound, so the warning means something.
constexpr double margin = 0.05;

std::array<double, TrainingRange::measures.size()> measure(const PressureSystem& system) {
  LargeVector<double> diagonal = system.storage, strongest(diagonal.size());
  double open = 0.0, logs = 0.0, squares = 0.0;
  for (Index e = 0; e < system.edge_count(); ++e) {
    const double weight = system.conductance[e];
    if (weight <= 0.0) continue;
    const double log = std::log(weight);
    open += 1.0;
    logs += log;
    squares += log * log;
    for (const Index node : {system.graph->edges()[e].from, system.graph->edges()[e].to}) {
      diagonal[node] += weight;
      strongest[node] = std::max(strongest[node], weight);
    }
  }
  double shares = 0.0, stored = 0.0;
  for (std::size_t node = 0; node < diagonal.size(); ++node) {
    if (diagonal[node] == 0.0) continue;
    shares += strongest[node] / diagonal[node];
    stored += system.storage[node] / diagonal[node];
  }
  const double nodes = std::max(system.node_count(), 1), edges = std::max(open, 1.0);
  const double variance = squares / edges - (logs / edges) * (logs / edges);
  return {nodes, open / nodes, std::sqrt(std::max(variance, 0.0)), shares / nodes, stored / nodes};
}

std::string key(std::size_t which, std::string_view end) {
  return fmt::format("range.{}.{}", TrainingRange::measures[which], end);
}

}  // namespace

TrainingRange::TrainingRange() {
  least_.fill(1e300);
  most_.fill(0.0);
}

TrainingRange::TrainingRange(const nn::TensorFile& file) : TrainingRange() {
  for (std::size_t k = 0; k < measures.size(); ++k) {
    least_[k] = file.number(key(k, "least"));
    most_[k] = file.number(key(k, "most"));
  }
}

void TrainingRange::store(nn::TensorFile& file) const {
  for (std::size_t k = 0; k < measures.size(); ++k) {
    file.set_number(key(k, "least"), least_[k]);
    file.set_number(key(k, "most"), most_[k]);
  }
}

void TrainingRange::include(const PressureSystem& system) {
  const auto values = measure(system);
  for (std::size_t k = 0; k < values.size(); ++k) {
    least_[k] = std::min(least_[k], values[k]);
    most_[k] = std::max(most_[k], values[k]);
  }
}

std::string TrainingRange::objection(const PressureSystem& system, std::string_view model) const {
  const auto values = measure(system);
  const auto shown = [](double value) {
    return value >= 100.0 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
  };
  std::string outside;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k] >= (1.0 - margin) * least_[k] && values[k] <= (1.0 + margin) * most_[k]) continue;
    outside += fmt::format("{}{} is {}, against {} to {}", outside.empty() ? "" : "; ", measures[k],
                           shown(values[k]), shown(least_[k]), shown(most_[k]));
  }
  if (outside.empty()) return {};
  return fmt::format(
      "this case lies outside the range that the {} was trained on ({}). That can cost time, never "
      "accuracy; `porograph train` fine-tunes a model on your decks",
      model, outside);
}

}  // namespace porograph
