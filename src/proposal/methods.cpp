#include "proposal/methods.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "proposal/classical.hpp"
#include "proposal/learned_multigrid.hpp"
#include "proposal/network.hpp"
#include "proposal/selector.hpp"
#include "proposal/transfer.hpp"
#include "solver/multigrid.hpp"

namespace porograph {
namespace {

// A network's proposal costs as much as fifty iterations and saves three, so `auto` is history.
std::shared_ptr<Proposer> make_proposer(std::string_view name, const std::filesystem::path& model,
                                        const Monitor& monitor) {
  if (name == "gnn" && model.empty()) {
    return std::make_shared<TransferProposer>(TransferNetwork::shipped(), monitor);
  }
  if (name == "gnn") return make_network_proposer(model, monitor);
  if (name == "auto" || name == "history") return std::make_shared<HistoryProposer>();
  if (name == "previous") return std::make_shared<PreviousProposer>();
  if (name == "zero") return std::make_shared<ZeroProposer>();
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

Methods choose_methods(std::string_view proposal, std::string_view preconditioner,
                       const std::filesystem::path& model, const Monitor& monitor) {
  if (preconditioner != "auto" && preconditioner != "classical" && preconditioner != "learned") {
    throw InputError(fmt::format("the preconditioner is '{}'; expected auto, classical or learned",
                                 preconditioner));
  }
  const auto network = read_multigrid(model, proposal, preconditioner);
  auto proposer = make_proposer(proposal, network ? std::filesystem::path() : model, monitor);
  if (preconditioner == "auto") {
    return select_by_time(std::move(proposer), [] { return std::make_unique<LearnedMultigrid>(); });
  }
  if (preconditioner == "classical")
    return {proposer, [] { return std::make_unique<Multigrid>(); }};
  return {proposer, [network, monitor] {
            return std::make_unique<LearnedMultigrid>(
                network ? network : MultigridNetwork::shipped(), monitor);
          }};
}

}  // namespace porograph
