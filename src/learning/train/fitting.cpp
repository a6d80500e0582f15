#include "learning/train/fitting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"

namespace porograph {
namespace fs = std::filesystem;
namespace {

constexpr double seconds_between_checkpoints = 10.0;

void resume_from(const nn::TensorFile& checkpoint, const nn::TensorFile& model,
                 nn::Parameters& parameters, Trainer& trainer) {
  checkpoint.expect(model.kind(), static_cast<int>(model.number("version")));
  if (checkpoint.text("training") != model.text("training")) {
    checkpoint.refuse(fmt::format(
        "belongs to a run of {}, and this is one of {}. Give the same options, or leave out "
        "--resume to start again.",
        checkpoint.text("training"), model.text("training")));
  }
  parameters.load(checkpoint);
  trainer.load(checkpoint);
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

}  // namespace

void check_output(const fs::path& output, std::span<const fs::path> inputs) {
  const auto is_output = [&](const fs::path& input) {
    std::error_code missing;
    return fs::equivalent(input, output, missing);
  };
  if (output.filename().empty() || fs::is_directory(output) ||
      std::ranges::any_of(inputs, is_output)) {
    throw InputError(
        fmt::format("cannot write the model to \"{}\"; name a file of its own", output.string()));
  }
  const StagedFolder proves_writable(output.parent_path());
}

Fit fit(nn::Parameters& parameters, TrainingTask task, const TrainingPlan& plan,
        FunctionRef<nn::TensorFile()> to_tensors, const std::string& description,
        const fs::path& output, bool resume, const Monitor& monitor) {
  Trainer trainer(parameters, std::move(task), plan);
  const auto model = [&] {
    nn::TensorFile file = to_tensors();
    file.set_text(
        "training",
        fmt::format("{} updates of {} at a rate of {}{}, seed {}, {}", plan.updates, plan.batch,
                    plan.learning_rate, plan.anneal ? "" : " throughout", plan.seed, description));
    return file;
  };
  const fs::path checkpoint = fs::path(output) += ".checkpoint";
  if (resume && fs::exists(checkpoint)) {
    resume_from(nn::TensorFile::read(checkpoint), model(), parameters, trainer);
  } else if (resume) {
    monitor.warn(fmt::format("there is no {}; starting from the beginning", checkpoint.string()));
  }

  const int first_update = trainer.updates();
  const auto save = [&] {
    nn::TensorFile file = model();
    trainer.store(file);
    file.write(checkpoint);
  };
  run_to_end(trainer, plan.updates, save, monitor);
  model().write(output);
  fs::remove(checkpoint);
  return {first_update, trainer.best_update(), trainer.best_loss()};
}

}  // namespace porograph
