#include "train/training.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <numeric>

#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/stopwatch.hpp"
#include "generate/reservoir_file.hpp"
#include "generate/suites.hpp"
#include "train/examples.hpp"
#include "train/metrics.hpp"

namespace porograph {
namespace fs = std::filesystem;
namespace {

constexpr double seconds_between_checkpoints = 10.0;
/// About 16 GB of examples.
constexpr double most_cell_states = 1e8;

struct Data {
  std::vector<Example> training, validation;
  std::size_t reservoirs = 0;
  std::size_t held_out = 0;
};

void validate(const TrainingRequest& request) {
  request.plan.validate();
  require_range("states", request.states, 1, 1e5);
  require_range("reservoirs", request.reservoirs, 1, 1e6);
  require_range("the number of sizes", static_cast<double>(request.cells.size()), 1, 1e6);
  for (const int cells : request.cells) {
    require_range("cells", cells, fewest_generated_cells, most_generated_cells);
  }
  const double cells = std::accumulate(request.cells.begin(), request.cells.end(), 0.0) /
                       static_cast<double>(request.cells.size());
  const int states = std::min(request.states, find_suite(request.suite).steps);
  require_range("reservoirs times cells times states", cells * request.reservoirs * states, 1,
                most_cell_states);
  const auto is_output = [&](const fs::path& file) {
    std::error_code missing;
    return fs::equivalent(file, request.output, missing);
  };
  if (request.output.filename().empty() || fs::is_directory(request.output) ||
      std::ranges::any_of(request.files, is_output)) {
    throw InputError(fmt::format("cannot write the model to \"{}\"; name a file of its own",
                                 request.output.string()));
  }
  const StagedFolder proves_writable(request.output.parent_path());
}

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
std::string describe(const TrainingRequest& request, const Data& data) {
  double digest = 0.0;
  for (const Example& example : data.training) digest += example.input.pressure_unit;
  const TrainingPlan& plan = request.plan;
  return fmt::format("{} updates of {} at a rate of {}{}, seed {}, {} states ({:.9g})",
                     plan.updates, plan.batch, plan.learning_rate, plan.anneal ? "" : " throughout",
                     plan.seed, data.training.size(), digest);
}

void resume(const fs::path& checkpoint, const std::string& run, PaperNetwork& network,
            Trainer& trainer) {
  const auto file = nn::TensorFile::read(checkpoint);
  if (file.text("training") != run || PaperNetwork(file).design() != network.design()) {
    file.refuse(fmt::format(
        "belongs to a run of {}, with {} grouping, and this is one of {}. Give the same options, "
        "or leave out --resume to start again.",
        file.text("training"), file.text("grouping"), run));
  }
  network.parameters().load(file);
  trainer.load(file);
}

void run_to_end(Trainer& trainer, int updates, FunctionRef<void()> save, const Monitor& monitor) {
  Stopwatch since_saved;
  while (!trainer.finished()) {
    try {
      monitor.progress(trainer.best_update() == 0
                           ? "training"
                           : fmt::format("training, validation loss {:.4f}", trainer.best_loss()),
                       static_cast<double>(trainer.updates()) / updates);
    } catch (...) {
      save();
      throw;
    }
    if (since_saved.seconds() > seconds_between_checkpoints) {
      save();
      since_saved = {};
    }
    trainer.update();
  }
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

TrainingReport train_network(const TrainingRequest& request, const Monitor& monitor) {
  validate(request);
  PaperNetwork network = request.start.empty()
                             ? PaperNetwork({find_grouping(request.grouping)}, request.plan.seed)
                             : PaperNetwork(nn::TensorFile::read(request.start));
  const Data data = prepare(request, network.design(), monitor);
  Trainer trainer(network.parameters(), paper_task(network, data.training, data.validation),
                  request.plan);
  const std::string run = describe(request, data);
  const fs::path checkpoint = fs::path(request.output) += ".checkpoint";
  if (request.resume && fs::exists(checkpoint)) {
    resume(checkpoint, run, network, trainer);
  } else if (request.resume) {
    monitor.warn(fmt::format("there is no {}; starting from the beginning", checkpoint.string()));
  }

  TrainingReport report{network.parameters().count(), data.reservoirs - data.held_out,
                        data.held_out, trainer.updates()};
  const auto model_file = [&] {
    nn::TensorFile file = network.to_tensors();
    file.set_text("training", run);
    return file;
  };
  const auto save = [&] {
    nn::TensorFile file = model_file();
    trainer.store(file);
    file.write(checkpoint);
  };
  run_to_end(trainer, request.plan.updates, save, monitor);
  model_file().write(request.output);
  fs::remove(checkpoint);

  report.best_update = trainer.best_update();
  report.validation_loss = trainer.best_loss();
  measure(network, data.validation, report);
  return report;
}

}  // namespace porograph
