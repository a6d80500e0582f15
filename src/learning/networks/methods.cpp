#include "learning/networks/methods.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "learning/networks/learned_multigrid.hpp"
#include "learning/networks/network.hpp"
#include "learning/networks/selector.hpp"
#include "learning/networks/transfer.hpp"

namespace porograph {
namespace {

// A network's proposal costs as much as fifty iterations and saves three, so `auto` is history.
Methods::Maker<Proposer> proposer_named(std::string_view name, const std::filesystem::path& model) {
  if (name == "gnn" && !model.empty()) return network_proposer(model);
  if (name == "gnn") {
    return [](const Monitor& monitor) {
      return std::make_unique<TransferProposer>(TransferNetwork::shipped(), monitor);
    };
  }
  if (auto classical = classical_proposer(name == "auto" ? "history" : name)) return classical;
  throw InputError(
      fmt::format("the proposal is '{}'; expected auto, history, previous, zero or gnn", name));
}

/// The network in a file if it is a multigrid's. Refuses a model that the run would not use.
std::shared_ptr<const MultigridNetwork> read_multigrid(const std::filesystem::path& model,
                                                       std::string_view proposal,
                                                       std::string_view preconditioner) {
  if (model.empty()) return nullptr;
  const nn::TensorFile file = nn::TensorFile::read(model);
  const bool multigrid = file.kind() == MultigridNetwork::kind;
  if (multigrid && preconditioner == "learned")
    return std::make_shared<const MultigridNetwork>(file);
  if (multigrid) {
    file.refuse("is a multigrid network, which nothing would use; add --preconditioner learned");
  }
  if (proposal != "gnn") {
    file.refuse(
        fmt::format("holds a {}, which nothing would use; a proposal network needs --proposal gnn",
                    file.kind()));
  }
  return nullptr;
}

}  // namespace

Methods choose_methods(const MethodNames& names) {
  const auto& [proposal, preconditioner, model] = names;
  if (preconditioner != "auto" && preconditioner != "classical" && preconditioner != "learned") {
    throw InputError(fmt::format("the preconditioner is '{}'; expected auto, classical or learned",
                                 preconditioner));
  }
  const auto network = read_multigrid(model, proposal, preconditioner);
  const Methods::Maker<Proposer> proposer =
      proposer_named(proposal, network ? std::filesystem::path() : model);
  if (preconditioner == "classical") return {proposer};
  if (preconditioner == "auto") {
    return {proposer,
            {},
            [](const Monitor&) { return std::make_unique<LearnedMultigrid>(); },
            select_by_time};
  }
  return {proposer, [network](const Monitor& monitor) {
            return std::make_unique<LearnedMultigrid>(
                network ? network : MultigridNetwork::shipped(), monitor);
          }};
}

}  // namespace porograph
