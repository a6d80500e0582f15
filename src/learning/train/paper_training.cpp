#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <iterator>

#include "core/parallel.hpp"
#include "learning/generate/reservoir_file.hpp"
#include "learning/generate/suites.hpp"
#include "learning/train/examples.hpp"
#include "learning/train/fitting.hpp"
#include "learning/train/metrics.hpp"
#include "learning/train/networks.hpp"

namespace porograph {
namespace {

struct Data {
  std::vector<Example> training, validation;
  std::size_t reservoirs = 0;
  std::size_t held_out = 0;
};

Reservoir reservoir_at(const TrainingRequest& request, std::size_t i) {
  if (!request.files.empty()) return read_reservoir(request.files[i]);
  // Far from the small seeds that users give to `generate` for their tests.
  const std::uint64_t seed = ((request.plan.seed + 1) << 32) + i;
  return generate_reservoir(find_suite(request.suite), seed,
                            request.cells[i % request.cells.size()]);
}

Data prepare(const TrainingRequest& request, NetworkDesign design, const Monitor& monitor) {
  Data data;
  data.reservoirs = request.files.empty() ? request.reservoirs : request.files.size();
  std::vector<std::vector<Example>> examples(data.reservoirs);
  std::atomic<int> done = 0;
  parallel_for(examples.size(), [&](std::size_t i) {
    const Reservoir reservoir = reservoir_at(request, i);
    examples[i] = make_examples(reservoir, reference_rollout(reservoir), design, request.states);
    monitor.progress("simulating reservoirs", ++done / static_cast<double>(examples.size()));
  });
  data.held_out = std::min((data.reservoirs + 9) / 10, data.reservoirs - 1);
  for (std::size_t i = 0; i < examples.size(); ++i) {
    auto& part = i + data.held_out < examples.size() ? data.training : data.validation;
    std::ranges::move(examples[i], std::back_inserter(part));
  }
  if (data.held_out == 0) {
    monitor.warn("one reservoir leaves none to hold out, so validation uses the training states");
    data.validation = data.training;
  }
  return data;
}

/// What a resumed run must share with the one that it continues.
std::string describe(NetworkDesign design, const Data& data) {
  double digest = 0.0;
  for (const Example& example : data.training) digest += example.input.pressure_unit;
  return fmt::format("{} grouping, {} states ({:.9g})",
                     grouping_names[static_cast<int>(design.grouping)], data.training.size(),
                     digest);
}

double output_error(nn::View output, std::span<const float> target) {
  std::vector<double> values(target.size());
  for (Index row = 0; row < output.rows; ++row) values[row] = output(row);
  return relative_error(values, std::vector<double>(target.begin(), target.end()));
}

void measure(const PaperNetwork& network, std::span<const Example> examples,
             TrainingReport& report) {
  nn::Tape tape;
  const auto count = static_cast<double>(examples.size());
  for (const Example& example : examples) {
    const auto [pressure, flux] = network.run(tape, nn::Tape::Mode::inference, example.input);
    report.pressure_error += output_error(tape.value(pressure), example.pressure) / count;
    report.flux_error += output_error(tape.value(flux), example.flux) / count;
  }
}

}  // namespace

TrainingReport train_paper(const TrainingRequest& request, const Monitor& monitor) {
  PaperNetwork network = [&] {
    if (request.start == built_in_model) return *PaperNetwork::shipped();
    if (!request.start.empty()) return PaperNetwork(nn::TensorFile::read(request.start));
    return PaperNetwork({find_grouping(request.grouping)}, request.plan.seed);
  }();
  const Data data = prepare(request, network.design(), monitor);
  const Fit done = fit(
      network.parameters(), paper_task(network, data.training, data.validation), request.plan,
      [&] { return network.to_tensors(); }, describe(network.design(), data), request.output,
      request.resume, monitor);
  TrainingReport report{network.parameters().count(),
                        data.reservoirs - data.held_out,
                        data.held_out,
                        done.first_update,
                        done.best_update,
                        done.validation_loss};
  measure(network, data.validation, report);
  return report;
}

}  // namespace porograph
