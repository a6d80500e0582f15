#pragma once

#include <span>
#include <vector>

#include "learning/generate/rollout.hpp"
#include "learning/networks/network.hpp"
#include "learning/train/trainer.hpp"

namespace porograph {

/// One state, and the outputs that would be exact for it.
struct Example {
  NetworkInput input;
  std::vector<float> pressure;
  std::vector<float> flux;  ///< Empty to train the pressure head alone.
};

/// `base` is as in NetworkEncoder::encode.
Example make_example(NetworkEncoder& encoder, const Grid& grid, const Snapshot& exact,
                     std::span<const double> base = {});

/// `states` examples, evenly spread over a reference rollout; all of its steps if it has no more.
std::vector<Example> make_examples(const Reservoir& reservoir, const Trajectory& reference,
                                   NetworkDesign design, int states);

/// The paper's loss: Smooth-L1 of pressure, plus 1.25 times that of flux. Adds its gradient to
/// `gradient`, unless that is empty.
double paper_loss(const PaperNetwork& network, const Example& example, nn::Tape& tape,
                  std::span<float> gradient = {});

/// Keeps views of all three.
TrainingTask paper_task(const PaperNetwork& network, std::span<const Example> training,
                        std::span<const Example> validation);

}  // namespace porograph
