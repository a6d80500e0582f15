#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "learning/generate/rollout.hpp"
#include "learning/generate/suites.hpp"
#include "learning/study/findings.hpp"
#include "learning/train/examples.hpp"

namespace porograph::study {

/// A reservoir with a reference rollout that neither clips nor loses water (the paper's A2).
struct Subject {
  Reservoir reservoir;
  Trajectory reference;
};

using Model = std::shared_ptr<const PaperNetwork>;

/// How a model of the studies is trained.
struct Recipe {
  NetworkDesign design{};
  PaperNetwork::Heads heads = PaperNetwork::Heads::both;
  bool multi_resolution = false;
};

/// The paper's sizes: 125 seeds; 100 to 750 seeds; and 180 and 380 for validation.
inline const std::vector<int> single_size{173};
inline const std::vector<int> training_sizes{148, 188, 256, 334, 426, 534, 696, 858};
inline const std::vector<int> validation_sizes{232, 456};
inline const Names paper_suites{"id", "mesh", "heterogeneity", "control", "combined"};

/// The reservoirs and models that studies share. Each is drawn from the request's seed and a
/// `role`, so a study gives the same numbers alone as among others, and no two roles share a
/// reservoir.
class Laboratory {
 public:
  Laboratory(const StudyRequest& request, const Monitor& monitor)
      : request_(request), monitor_(monitor) {}

  const StudyRequest& request() const { return request_; }
  const Monitor& monitor() const { return monitor_; }
  std::uint64_t seed(std::string_view role, std::size_t number = 0) const;

  /// Names the study in the progress line.
  void begin(std::string_view study) { study_ = study; }
  /// Runs `task(0)` to `task(count - 1)` at once, showing progress.
  void run(std::string_view stage, std::size_t count, FunctionRef<void(std::size_t)> task) const;
  /// Scores each of `count` reservoirs.
  std::vector<Scores> score(std::string_view stage, std::size_t count,
                            FunctionRef<void(std::size_t, Scores&)> task) const;

  Subject subject(const Suite& suite, std::uint64_t seed, int cells = 0) const;
  /// The held-out reservoirs of a suite.
  std::vector<Subject> test_set(std::string_view suite) const;
  /// Those of one size. Their references keep only two states, from a quarter and three quarters
  /// of the way.
  const std::vector<Subject>& sized_test_set(int cells);

  /// Every state of `count` reservoirs, one reservoir after another, at each of `sizes` in turn.
  std::vector<Example> examples(std::string_view role, int count, std::span<const int> sizes,
                                const Recipe& recipe) const;
  /// With the paper's constant learning rate.
  TrainingPlan plan(std::string_view role, int updates, int batch) const;
  void train(nn::Parameters& parameters, TrainingTask task, const TrainingPlan& plan) const;
  /// One model for each training seed.
  const std::vector<Model>& models(const Recipe& recipe);

 private:
  void show(std::string_view stage, double fraction) const;
  Model train_model(const Recipe& recipe, std::size_t number) const;

  const StudyRequest& request_;
  const Monitor& monitor_;
  std::string study_;
  std::map<int, std::vector<Subject>> sized_test_sets_;
  std::map<std::string, std::vector<Model>> models_;
};

/// What a file in studies/ defines.
struct Study {
  std::string_view title;
  std::string_view introduction;
  std::span<const PaperFigure> paper;
  /// Returns the study's conclusion, in a sentence or two.
  std::string (*run)(Laboratory&, Findings&);
};

}  // namespace porograph::study
