#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "engine/reservoir_step.hpp"
#include "learning/generate/reservoir.hpp"
#include "model/case.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph::audit {

/// Why a question is asked.
enum class Probe {
  plain,     ///< At the reference's saturation.
  scaled,    ///< The same with all that drives flow multiplied by `rate_factor`.
  reversed,  ///< The same with every face turned round.
  rollout,   ///< At the saturation that the model's own answers led to.
};

inline constexpr double rate_factor = 2.0;

/// One pressure equation, in SI. Nodes and edges are numbered as in ReservoirStep.
struct Question {
  std::shared_ptr<const Grid> grid;
  PressureSystem system;
  std::vector<double> saturation;  ///< Of water in each cell, at the start of the step.
  int step = 0;
  double time = 0.0;  ///< At the end of the step.
  double duration = 0.0;
  std::vector<double> previous_pressure{};  ///< For each node; empty in a generated case.
  Probe probe = Probe::plain;

  ReservoirStep pressure_step() const {
    return {system, *grid, saturation, previous_pressure, time};
  }
};

/// An answer. All but the pressure may be empty.
struct Prediction {
  std::vector<double> pressure{};    ///< For each node, or each cell.
  std::vector<double> flux{};        ///< For each edge, or each face.
  std::vector<double> saturation{};  ///< For each cell, at the end of the step.
  /// For each face, from `to` to `from`, if the model predicts the two ways separately.
  std::vector<double> reverse_flux{};
};

/// Any model. It may leave all of its answer to a scaled or reversed question empty.
using Surrogate = std::function<Prediction(const Question&)>;

/// One reservoir's history with its exact answers: training data, and the reference of an audit.
struct Dataset {
  struct Step {
    Question question;
    Prediction answer;
    /// Decks only: each cell's surface volume of water when full, and all water injected so far.
    std::vector<double> water_capacity{};
    double injected = 0.0;
  };

  std::string name;
  std::shared_ptr<const Grid> grid;
  std::vector<Step> steps{};
  std::optional<Reservoir> reservoir{};  ///< If it was generated.
};

/// By the paper's scheme.
Dataset make_dataset(Reservoir reservoir, std::string name);

/// By the engine. A step is a report period, and its equation is the last of that period.
Dataset make_dataset(const std::shared_ptr<const Case>& model, const Monitor& monitor = {});

/// Throws InputError for a wrong size or a value that is not finite. Gives wells that a prediction
/// leaves out the pressure that balances them, and perforations their Darcy flux. A flux with two
/// values for each edge is split into the way forth and the way back.
void complete(const PressureSystem& system, const Grid& grid, Prediction& prediction);

}  // namespace porograph::audit
