#pragma once

#include <span>

#include "learning/study/laboratory.hpp"

namespace porograph::study {

/// The paper's eq. 9: a small classifier that says, before a solve, whether the network's
/// correction will need fewer iterations than the previous pressure.
class Selector {
 public:
  /// What is known before the solve.
  struct Situation {
    double switched_wells, open_wells, rate_ratio;
    double previous_residual, corrected_residual, correction_size;
    double nodes, tolerance;
  };
  struct Lesson {
    Situation situation;
    int iterations_saved;
  };

  /// Trains, with each lesson weighted by the iterations at stake.
  Selector(const Laboratory& lab, std::span<const Lesson> training,
           std::span<const Lesson> validation, std::string_view role);

  bool prefers_network(const Situation& situation, nn::Tape& tape) const;

 private:
  nn::Value run(nn::Tape& tape, nn::Tape::Mode mode, const nn::Matrix& features) const;
  double loss(nn::Tape& tape, const nn::Matrix& features, std::span<const Lesson> lessons,
              std::span<float> gradient) const;

  nn::Parameters parameters_;
  nn::Linear hidden_, output_;
};

}  // namespace porograph::study
