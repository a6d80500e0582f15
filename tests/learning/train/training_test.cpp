#include "learning/train/training.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"

namespace porograph {
namespace {
namespace fs = std::filesystem;

struct Training : ::testing::Test {
  Training() {
    request.output = folder / "model";
    request.network = "paper";
    request.reservoirs = 4;
    request.cells = {64};
    request.plan = {.updates = 30, .batch = 3, .learning_rate = 3e-3, .validations = 6};
  }
  ~Training() override { fs::remove_all(folder); }

  void stop_half_way() const {
    const Monitor impatient{[](std::string_view stage, double fraction) {
                              if (stage.starts_with("training") && fraction >= 0.5)
                                throw Interrupted();
                            },
                            {}};
    EXPECT_THROW(train_network(request, impatient), Interrupted);
  }

  fs::path folder = fs::temp_directory_path() / ("porograph-training-" + std::to_string(getpid()));
  TrainingRequest request;
};

TEST_F(Training, LearnsAndFineTunes) {
  request.plan.updates = 1;
  const double untrained = train_network(request).validation_loss;
  request.plan.updates = 100;
  EXPECT_LT(train_network(request).validation_loss, 0.5 * untrained);
  request.start = request.output;
  request.plan = {.updates = 1, .learning_rate = 1e-6};
  EXPECT_LT(train_network(request).validation_loss, 0.5 * untrained);
}

TEST_F(Training, ResumesToTheSameBitsOnAnyThreads) {
  with_threads(1, [&] { train_network(request); });
  const std::string straight = read_file(request.output);
  stop_half_way();
  EXPECT_TRUE(read_file(request.output) == straight);
  fs::remove(request.output);
  request.resume = true;
  EXPECT_EQ(train_network(request).first_update, 15);
  EXPECT_TRUE(read_file(request.output) == straight);
  EXPECT_FALSE(fs::exists(folder / "model.checkpoint"));
}

TEST_F(Training, RefusesTheCheckpointOfAnotherRun) {
  stop_half_way();
  request.resume = true;
  request.suite = "heterogeneity";
  EXPECT_THAT([&] { train_network(request); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("Give the same options")));
}

}  // namespace
}  // namespace porograph
