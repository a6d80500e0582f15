#include "learning/study/laboratory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <iterator>
#include <random>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace porograph::study {

std::uint64_t Laboratory::seed(std::string_view role, std::size_t number) const {
  const std::string name = fmt::format("{} {} {}", request_.seed, role, number);
  std::array<std::uint32_t, 2> words{};
  std::seed_seq(name.begin(), name.end()).generate(words.begin(), words.end());
  return std::uint64_t{words[0]} << 32 | words[1];
}

void Laboratory::show(std::string_view stage, double fraction) const {
  monitor_.progress(fmt::format("{}: {}", study_, stage), fraction);
}

void Laboratory::run(std::string_view stage, std::size_t count,
                     FunctionRef<void(std::size_t)> task) const {
  std::atomic<int> done = 0;
  parallel_for(count, [&](std::size_t i) {
    show(stage, done / static_cast<double>(count));
    task(i);
    ++done;
  });
}

std::vector<Scores> Laboratory::score(std::string_view stage, std::size_t count,
                                      FunctionRef<void(std::size_t, Scores&)> task) const {
  std::vector<Scores> scores(count);
  run(stage, count, [&](std::size_t i) { task(i, scores[i]); });
  return scores;
}

Subject Laboratory::subject(const Suite& suite, std::uint64_t seed, int cells) const {
  Suite timed = suite;
  timed.steps = request_.steps;
  Subject subject{generate_reservoir(timed, seed, cells), {}};
  subject.reference = reference_rollout(subject.reservoir);
  if (subject.reference.clipped > 0.0 || subject.reference.water_balance > 1e-10) {
    throw ConvergenceError(fmt::format(
        "the reference rollout of suite {}, seed {}, clips or loses water", suite.name, seed));
  }
  return subject;
}

std::vector<Subject> Laboratory::test_set(std::string_view suite) const {
  std::vector<Subject> subjects(request_.reservoirs);
  run("simulating", subjects.size(), [&](std::size_t i) {
    subjects[i] = subject(find_suite(suite), seed(fmt::format("test {}", suite), i));
  });
  return subjects;
}

const std::vector<Subject>& Laboratory::sized_test_set(int cells) {
  std::vector<Subject>& subjects = sized_test_sets_[cells];
  if (!subjects.empty()) return subjects;
  subjects.resize(request_.reservoirs);
  run("simulating", subjects.size(), [&](std::size_t i) {
    subjects[i] = subject(find_suite("id"), seed(fmt::format("test {}", cells), i), cells);
    std::vector<Snapshot>& steps = subjects[i].reference.steps;
    steps = {steps[steps.size() / 4], steps[3 * steps.size() / 4]};
  });
  return subjects;
}

std::vector<Example> Laboratory::examples(std::string_view role, int count,
                                          std::span<const int> sizes, const Recipe& recipe) const {
  std::vector<Example> all;
  for (int i = 0; i < count; ++i) {
    show("simulating", 1.0 * i / count);
    const Subject one = subject(find_suite("id"), seed(role, i), sizes[i % sizes.size()]);
    std::ranges::move(make_examples(one.reservoir, one.reference, recipe.design, request_.steps),
                      std::back_inserter(all));
  }
  if (recipe.heads == PaperNetwork::Heads::pressure) {
    for (Example& example : all) example.flux.clear();
  }
  return all;
}

TrainingPlan Laboratory::plan(std::string_view role, int updates, int batch) const {
  return {
      .updates = updates, .batch = batch, .anneal = false, .validations = 10, .seed = seed(role)};
}

void Laboratory::train(nn::Parameters& parameters, TrainingTask task,
                       const TrainingPlan& plan) const {
  for (Trainer trainer(parameters, std::move(task), plan); !trainer.finished(); trainer.update()) {
    show("training", 1.0 * trainer.updates() / plan.updates);
  }
}

Model Laboratory::train_model(const Recipe& recipe, std::size_t number) const {
  // Models of one number share their reservoirs and starting weights, whatever their recipe.
  const std::string role = fmt::format("training {}", number);
  const bool multi = recipe.multi_resolution;
  const auto training =
      examples(role, request_.training_reservoirs, multi ? training_sizes : single_size, recipe);
  const auto validation =
      examples(role + " validation", 2, multi ? validation_sizes : single_size, recipe);
  // Larger meshes come in smaller batches, so that both kinds see about as many cells.
  const TrainingPlan schedule = plan(role, request_.updates, multi ? 2 : 4);
  const auto network = std::make_shared<PaperNetwork>(recipe.design, schedule.seed);
  train(network->parameters(), paper_task(*network, training, validation), schedule);
  return network;
}

const std::vector<Model>& Laboratory::models(const Recipe& recipe) {
  std::vector<Model>& models = models_[fmt::format(
      "{} {} {} {}", static_cast<int>(recipe.design.grouping), recipe.design.rate_equivariant,
      static_cast<int>(recipe.heads), recipe.multi_resolution)];
  if (!models.empty()) return models;
  models.resize(request_.training_seeds);
  parallel_for(models.size(), [&](std::size_t i) { models[i] = train_model(recipe, i); });
  return models;
}

}  // namespace porograph::study
