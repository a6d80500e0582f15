#include "proposal/methods.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "proposal/classical.hpp"
#include "proposal/network.hpp"
#include "solver/multigrid.hpp"

namespace porograph {
namespace {

std::shared_ptr<Proposer> make_proposer(std::string_view name, const std::filesystem::path& model) {
  if (name == "gnn") return make_network_proposer(model);
  if (!model.empty()) {
    throw InputError("a model is given that nothing would use; add --proposal gnn");
  }
  if (name == "auto" || name == "history") return std::make_shared<HistoryProposer>();
  if (name == "previous") return std::make_shared<PreviousProposer>();
  if (name == "zero") return std::make_shared<ZeroProposer>();
  throw InputError(
      fmt::format("the proposal is '{}'; expected auto, history, previous, zero or gnn", name));
}

}  // namespace

Methods choose_methods(std::string_view proposal, std::string_view preconditioner,
                       const std::filesystem::path& model, const Monitor& /*monitor*/) {
  if (preconditioner != "auto" && preconditioner != "classical") {
    throw InputError(
        fmt::format("the preconditioner is '{}'; expected auto or classical", preconditioner));
  }
  return {make_proposer(proposal, model), [] { return std::make_unique<Multigrid>(); }};
}

}  // namespace porograph
