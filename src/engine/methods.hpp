#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "core/monitor.hpp"
#include "model/state.hpp"
#include "numerics/solver/preconditioner.hpp"
#include "numerics/solver/proposer.hpp"

namespace porograph {

/// What a run's last time step took, and what is left of the run.
struct RunProgress {
  Index nodes = 0;
  double tolerance = 0.0;
  double time_left = 0.0;
  double duration = 0.0;  ///< Zero before the first step.
  int cycles = 0;
  int set_ups = 0;  ///< That new fixed nodes forced.
};

/// How runs guess and correct their pressures. No choice changes the guarantees. Each run makes its
/// own objects, which remember nothing that results depend on, so runs may share this.
struct Methods {
  template <class Product>
  using Maker = std::function<std::unique_ptr<Product>(const Monitor&)>;

  Maker<Proposer> proposer{};              ///< By default the history of solutions.
  Maker<Preconditioner> preconditioner{};  ///< By default the classical multigrid.
  /// Another preconditioner, and the rule that says, between steps, when to use it.
  Maker<Preconditioner> rival{};
  std::function<void(const RunProgress&, PreconditionerChoice&)> choose{};
};

/// As `--proposal`, `--preconditioner` and `--model` give them.
struct MethodNames {
  std::string proposal = "auto";
  std::string preconditioner = "auto";
  std::filesystem::path model{};  ///< A trained network; by default the one that ships.
};

/// The guesses that need no network, by name: `history`, `previous` or `zero`. Empty for any other.
Methods::Maker<Proposer> classical_proposer(std::string_view name);

}  // namespace porograph
