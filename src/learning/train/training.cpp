#include "learning/train/training.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/require.hpp"
#include "learning/generate/suites.hpp"
#include "learning/networks/learned_multigrid.hpp"
#include "learning/networks/network.hpp"
#include "learning/networks/transfer.hpp"
#include "learning/train/fitting.hpp"
#include "learning/train/networks.hpp"

namespace porograph {
namespace {

/// About 16 GB of examples.
constexpr double most_cell_states = 1e8;

struct Recipe {
  std::string_view name, kind;
  TrainingReport (*train)(const TrainingRequest&, const Monitor&);
  int reservoirs;
  std::vector<int> cells;
  TrainingPlan plan;
};

Recipe find_recipe(const TrainingRequest& request) {
  const std::vector<int> large{1000, 1000, 2000, 2000, 3000, 4000, 8000, 20000};
  const std::array recipes{
      Recipe{"transfer",
             TransferNetwork::kind,
             train_transfer,
             3000,
             {150, 300, 500, 1000, 2000},
             {.updates = 1000, .batch = 3, .learning_rate = 8e-3, .validations = 2}},
      Recipe{"multigrid",
             MultigridNetwork::kind,
             train_multigrid,
             1200,
             large,
             {.updates = 2200, .batch = 3, .learning_rate = 1.5e-2, .validations = 4}},
      Recipe{"formula",
             MultigridNetwork::kind,
             train_multigrid,
             1200,
             large,
             {.updates = 150, .batch = 3, .learning_rate = 5e-2, .validations = 1}},
      Recipe{"paper", PaperNetwork::kind, train_paper, 400, {148, 314, 588}, {}}};
  std::string_view name = request.network;
  if (name.empty() && !request.start.empty() && request.start != built_in_model) {
    const auto* same =
        std::ranges::find(recipes, nn::TensorFile::read(request.start).kind(), &Recipe::kind);
    if (same != recipes.end()) return *same;
  }
  if (name.empty()) name = request.suite.empty() && request.grouping.empty() ? "transfer" : "paper";
  const auto* found = std::ranges::find(recipes, name, &Recipe::name);
  if (found != recipes.end()) return *found;
  throw InputError(
      fmt::format("the network is '{}'; expected transfer, multigrid, formula or paper", name));
}

void refuse_unused(const TrainingRequest& request, std::string_view network) {
  const auto refuse = [&](bool given, bool used, std::string_view option) {
    if (!given || used) return;
    throw InputError(fmt::format("the {} network has no use for {}{}; leave it out", network,
                                 option,
                                 request.start.empty() ? "" : " when it starts from a model"));
  };
  const bool fresh = request.start.empty();
  refuse(!request.suite.empty(), network == "paper", "--suite");
  refuse(!request.grouping.empty(), network == "paper", "--grouping");
  refuse(request.width != 0, fresh && (network == "transfer" || network == "multigrid"), "--width");
  refuse(request.members != 0, fresh && network == "transfer", "--members");
}

TrainingRequest with_defaults(TrainingRequest request, const Recipe& recipe) {
  const auto fill = [](auto& value, const auto& usual) {
    if (value == std::decay_t<decltype(value)>{}) value = usual;
  };
  TrainingPlan usual = recipe.plan;
  if (recipe.name != "paper") {
    // Decks are few, and far larger than generated cases.
    if (!request.files.empty()) usual.updates = 300, usual.batch = 2;
    if (!request.start.empty()) usual.learning_rate *= 0.25;
  }
  request.network = recipe.name;
  fill(request.reservoirs, recipe.reservoirs);
  fill(request.cells, recipe.cells);
  fill(request.suite, "id");
  fill(request.grouping, "transmissibility");
  fill(request.width, 16);
  fill(request.members, 3);
  fill(request.plan.updates, usual.updates);
  fill(request.plan.batch, usual.batch);
  fill(request.plan.learning_rate, usual.learning_rate);
  fill(request.plan.validations, usual.validations);
  return request;
}

void validate(const TrainingRequest& request) {
  request.plan.validate();
  require_range("states", request.states, 1, 1e5);
  require_range("reservoirs", request.reservoirs, 1, 1e6);
  require_range("the width", request.width, 1, TransferNetwork::widest);
  require_range("members", request.members, 1, TransferNetwork::most_members);
  for (const int cells : request.cells) require_range("cells", cells, fewest_generated_cells, 2e6);
  const double cells = std::accumulate(request.cells.begin(), request.cells.end(), 0.0) /
                       static_cast<double>(request.cells.size());
  const int states =
      request.network == "paper" ? std::min(request.states, find_suite(request.suite).steps) : 1;
  require_range("reservoirs times cells times states", cells * request.reservoirs * states, 1,
                most_cell_states);
  check_output(request.output, request.files);
}

}  // namespace

TrainingReport train_network(const TrainingRequest& request, const Monitor& monitor) {
  const Recipe recipe = find_recipe(request);
  refuse_unused(request, recipe.name);
  const TrainingRequest filled = with_defaults(request, recipe);
  validate(filled);
  TrainingReport report = recipe.train(filled, monitor);
  report.network = recipe.name;
  return report;
}

}  // namespace porograph
