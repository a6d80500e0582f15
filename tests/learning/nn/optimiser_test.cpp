#include "learning/nn/optimiser.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace porograph::nn {
namespace {

TEST(AdamW, FollowsPyTorch) {
  Parameters parameters;
  parameters.add("x", 1, 2, 1.0F, 0.0F);
  parameters.initialise(0);
  AdamW optimiser(parameters, {.weight_decay = 0.1, .gradient_cap = 1.0});
  Floats gradient(parameters.values().size());
  for (int step = 0; step < 30; ++step) {
    gradient[0] = 3.0F * parameters.values()[0];
    gradient[1] = parameters.values()[1] - 2.0F;
    optimiser.step(parameters, gradient, 0.05);
  }
  // torch.optim.AdamW after clip_grad_norm_, on the same problem.
  EXPECT_NEAR(parameters.values()[0], -0.1546163, 1e-5);
  EXPECT_NEAR(parameters.values()[1], 2.0793591, 1e-5);

  gradient[0] = NAN;
  EXPECT_THROW(optimiser.step(parameters, gradient, 0.05), ConvergenceError);
  EXPECT_EQ(optimiser.steps(), 30);
}

TEST(Batch, TakesTheMeanInOneOrderOnAnyThreads) {
  Parameters parameters;
  parameters.add("x", 1, 1, 0.0F, 0.0F);
  const auto sample = [](std::size_t i, Tape& /*tape*/, std::span<float> gradient) {
    gradient[0] += 0.1F * static_cast<float>(i);
    return static_cast<double>(i);
  };
  Batch batch;
  with_threads(1, [&] { EXPECT_DOUBLE_EQ(batch.run(parameters, 101, sample), 50.0); });
  const float alone = batch.gradient()[0];
  EXPECT_NEAR(alone, 5.0, 1e-5);
  batch.run(parameters, 101, sample);
  EXPECT_EQ(batch.gradient()[0], alone);
}

TEST(SmoothL1, IsQuadraticWithinOneAndLinearBeyond) {
  Matrix output(2, 1), gradient(2, 1);
  const std::vector<float> target{-0.5F, 3.0F};
  EXPECT_DOUBLE_EQ(smooth_l1({&output(0), 2, 1}, target, 2.0, {&gradient(0), 2, 1}), 0.125 + 2.5);
  EXPECT_EQ(gradient.packed(), (std::vector<float>{0.5F, -1.0F}));
}

}  // namespace
}  // namespace porograph::nn
