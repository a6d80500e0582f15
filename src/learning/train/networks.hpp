#pragma once

#include "learning/train/training.hpp"

// `train_network` for each network. The request is valid, and has its defaults filled in.
namespace porograph {

TrainingReport train_paper(const TrainingRequest& request, const Monitor& monitor);
TrainingReport train_transfer(const TrainingRequest& request, const Monitor& monitor);
TrainingReport train_multigrid(const TrainingRequest& request, const Monitor& monitor);

}  // namespace porograph
