#include "learning/study/corrector.hpp"

#include <cmath>

#include "learning/study/methods.hpp"

namespace porograph::study {
namespace {

// A reservoir has few switches, and each is a harder problem than a single pair of wells: this
// network needs more reservoirs and updates than the others.
constexpr int reservoir_factor = 16;
constexpr int update_factor = 3;
constexpr double roughness_weight = 30.0;

/// Every step at which the controls change, and the one after it.
std::vector<Example> correction_examples(const Laboratory& lab, const std::string& role,
                                         int count) {
  std::vector<Example> examples;
  for (int i = 0; i < count; ++i) {
    const Subject subject = lab.subject(find_suite("multiwell"), lab.seed(role, i));
    const Reservoir& reservoir = subject.reservoir;
    NetworkEncoder encoder(reservoir.grid, {});
    for (int step = 1; step < reservoir.step_count(); ++step) {
      if (step > 1 && reservoir.controls[step] == reservoir.controls[step - 2]) continue;
      examples.push_back(make_example(encoder, reservoir.grid, subject.reference.steps[step],
                                      previous_pressure(subject, step)));
    }
  }
  return examples;
}

/// Smooth-L1, plus the error's squared differences across faces, weighted by transmissibility: a
/// rough error has a large residual, however small it is.
double loss(const PaperNetwork& network, const Example& example, nn::Tape& tape,
            std::span<float> gradient) {
  const auto mode = gradient.empty() ? nn::Tape::Mode::inference : nn::Tape::Mode::training;
  const nn::Value output =
      network.run(tape, mode, example.input, PaperNetwork::Heads::pressure).pressure;
  const nn::View pressure = tape.value(output), slopes = tape.gradient(output);
  double total = smooth_l1(pressure, example.pressure, 1.0, slopes);
  const Graph& graph = example.input.mesh->fine.graph;
  for (Index e = 0; e < graph.edge_count(); ++e) {
    const auto [from, to] = graph.edges()[e];
    const float step =
        pressure(from) - example.pressure[from] - pressure(to) + example.pressure[to];
    const auto slope =
        static_cast<float>(roughness_weight / graph.edge_count() * step *
                           std::exp(example.input.edges(e, NetworkInput::log_transmissibility)));
    total += 0.5 * slope * step;
    if (!slopes) continue;
    slopes(from) += slope;
    slopes(to) -= slope;
  }
  if (slopes) tape.backward(gradient);
  return total;
}

}  // namespace

std::vector<double> previous_pressure(const Subject& subject, int step) {
  auto pressure =
      rate_scaled(subject.reference.steps[step - 1].pressure, subject.reservoir, step - 1, step);
  subject.reference.steps[step].system.impose_fixed(pressure);
  return pressure;
}

Model train_corrector(const Laboratory& lab, const std::string& role) {
  const StudyRequest& request = lab.request();
  const auto training =
      correction_examples(lab, role, reservoir_factor * request.training_reservoirs);
  const auto validation =
      correction_examples(lab, role + " validation", request.training_reservoirs);
  TrainingPlan plan = lab.plan(role, update_factor * request.updates, 4);
  plan.anneal = true;
  const auto network = std::make_shared<PaperNetwork>(NetworkDesign{}, plan.seed);
  lab.train(
      network->parameters(),
      {training.size(),
       [&](std::size_t i, nn::Tape& tape, std::span<float> gradient) {
         return loss(*network, training[i], tape, gradient);
       },
       validation.size(),
       [&](std::size_t i, nn::Tape& tape) { return loss(*network, validation[i], tape, {}); }},
      plan);
  return network;
}

}  // namespace porograph::study
