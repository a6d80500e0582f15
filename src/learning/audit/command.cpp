#include "learning/audit/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/vectors.hpp"
#include "learning/audit/stored.hpp"
#include "learning/generate/load.hpp"
#include "learning/generate/reservoir_file.hpp"
#include "learning/networks/network.hpp"

namespace porograph {
namespace fs = std::filesystem;

audit::Dataset load_dataset(const fs::path& path, const Monitor& monitor) {
  if (is_reservoir_file(path)) return audit::make_dataset(read_reservoir(path), path.stem());
  return audit::make_dataset(load_case(path, Unsupported::refuse, monitor).model, monitor);
}

void audit_stored(audit::Audit& audit, const audit::Dataset& dataset, std::size_t case_count,
                  std::span<const fs::path> predictions, const Monitor& monitor) {
  const bool folder = predictions.size() == 1 && fs::is_directory(predictions[0]);
  if (!folder && predictions.size() != case_count) {
    throw InputError(fmt::format(
        "there are {} cases and {} files of predictions; give a file for each case, or one folder",
        case_count, predictions.size()));
  }
  if (folder && std::ranges::count(audit.cases(), dataset.name) > 0) {
    throw InputError(fmt::format(
        "two cases are named {}; give a file of predictions for each, not a folder", dataset.name));
  }
  const fs::path file =
      folder ? predictions[0] / (dataset.name + ".npz") : predictions[audit.cases().size()];
  audit.add(dataset, audit::read_predictions(file, dataset, monitor), false, monitor);
}

audit::Surrogate network_surrogate(const fs::path& model) {
  const Methods::Maker<Proposer> make = network_proposer(model);
  // A proposer keeps the coarse graph of its last grid, and reversed faces make another grid.
  const std::shared_ptr<Proposer> usual = make({});
  const std::shared_ptr<Proposer> reversed = make({});
  return [usual, reversed](const audit::Question& question) {
    Proposal proposal;
    proposal.pressure.resize(question.system.node_count());
    (question.probe == audit::Probe::reversed ? reversed : usual)
        ->propose(question.pressure_step(), proposal);
    return audit::Prediction{to_vector(proposal.pressure), std::move(proposal.flux)};
  };
}

void write_audit(const audit::Audit& audit, const fs::path& folder) {
  const StagedFolder staged(folder);
  staged.write("report.html", audit.html());
  staged.write("audit.json", audit.json());
  staged.commit("audit.json");
}

}  // namespace porograph
