#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "core/monitor.hpp"
#include "proposal/proposer.hpp"
#include "solver/preconditioner.hpp"

namespace porograph {

/// How a run guesses and corrects its pressures. No choice changes the guarantees.
struct Methods {
  std::shared_ptr<Proposer> proposer;
  std::function<std::unique_ptr<Preconditioner>()> make_preconditioner;
};

/// By the names of `--proposal` and `--preconditioner`; throws InputError for others. A `model`
/// takes the place of the shipped network of its kind. The result serves one run.
Methods choose_methods(std::string_view proposal, std::string_view preconditioner,
                       const std::filesystem::path& model = {}, const Monitor& monitor = {});

}  // namespace porograph
