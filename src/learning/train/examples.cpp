#include "learning/train/examples.hpp"

#include <algorithm>

#include "learning/nn/optimiser.hpp"

namespace porograph {
namespace {

constexpr double flux_weight = 1.25;

std::vector<float> target(std::span<const double> exact, std::span<const double> base, Index size,
                          double unit) {
  std::vector<float> values(size);
  for (Index i = 0; unit > 0.0 && i < size; ++i) {
    values[i] = static_cast<float>((exact[i] - base[i]) / unit);
  }
  return values;
}

}  // namespace

Example make_example(NetworkEncoder& encoder, const Grid& grid, const Snapshot& exact,
                     std::span<const double> base) {
  const NetworkInput& input = encoder.encode(exact.step(grid), base);
  return {input,
          target(exact.pressure, encoder.base_pressure(), input.nodes.rows(), input.pressure_unit),
          target(exact.flux, encoder.base_flux(), input.edges.rows(), input.flux_unit)};
}

std::vector<Example> make_examples(const Reservoir& reservoir, const Trajectory& reference,
                                   NetworkDesign design, int states) {
  NetworkEncoder encoder(reservoir.grid, design);
  const std::size_t steps = reference.steps.size();
  std::vector<Example> examples(std::min<std::size_t>(states, steps));
  for (std::size_t i = 0; i < examples.size(); ++i) {
    const std::size_t step = (2 * i + 1) * steps / (2 * examples.size());
    examples[i] = make_example(encoder, reservoir.grid, reference.steps[step]);
  }
  return examples;
}

double paper_loss(const PaperNetwork& network, const Example& example, nn::Tape& tape,
                  std::span<float> gradient) {
  using Mode = nn::Tape::Mode;
  using Heads = PaperNetwork::Heads;
  const auto [pressure, flux] =
      network.run(tape, gradient.empty() ? Mode::inference : Mode::training, example.input,
                  example.flux.empty() ? Heads::pressure : Heads::both);
  double loss = smooth_l1(tape.value(pressure), example.pressure, 1.0, tape.gradient(pressure));
  if (flux) loss += smooth_l1(tape.value(flux), example.flux, flux_weight, tape.gradient(flux));
  if (!gradient.empty()) tape.backward(gradient);
  return loss;
}

TrainingTask paper_task(const PaperNetwork& network, std::span<const Example> training,
                        std::span<const Example> validation) {
  return {training.size(),
          [&network, training](std::size_t i, nn::Tape& tape, std::span<float> gradient) {
            return paper_loss(network, training[i], tape, gradient);
          },
          validation.size(),
          [&network, validation](std::size_t i, nn::Tape& tape) {
            return paper_loss(network, validation[i], tape);
          }};
}

}  // namespace porograph
