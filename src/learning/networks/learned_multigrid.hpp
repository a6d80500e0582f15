#pragma once

#include <memory>
#include <optional>

#include "core/monitor.hpp"
#include "learning/networks/learned_cycle.hpp"
#include "learning/networks/learned_encoder.hpp"
#include "learning/networks/learned_range.hpp"
#include "numerics/solver/preconditioner.hpp"

namespace porograph {

/// Sets the weights of a LearnedCycle.
class MultigridNetwork {
 public:
  static constexpr std::string_view kind = "multigrid network";
  static constexpr Index widest = 256;

  /// Untrained. A `width` of 0 is the control: the same cycle, with weights from a formula.
  MultigridNetwork(Index width, std::uint64_t seed);
  /// Throws InputError for a file that is damaged, of another kind or from a later release.
  explicit MultigridNetwork(const nn::TensorFile& file);
  /// The trained model that is built into the program, and its control.
  static std::shared_ptr<const MultigridNetwork> shipped();
  static std::shared_ptr<const MultigridNetwork> shipped_formula();

  nn::TensorFile to_tensors() const;
  nn::Parameters& parameters() { return parameters_; }
  const nn::Parameters& parameters() const { return parameters_; }

  /// A cycle for a system, not yet updated.
  LearnedCycle make_cycle(const PressureSystem& system,
                          std::span<const Index> floating_roots) const;

  /// The mean logarithm of the factor by which a step of conjugate gradients cuts the energy norm
  /// of each of `errors`, at most eight. Adds its gradient to `gradient`, unless that is empty.
  double loss(const PressureSystem& system, std::span<const Index> floating_roots,
              const nn::Matrix& errors, nn::Tape& tape, std::span<float> gradient = {}) const;

  TrainingRange range;

 private:
  struct SetUp;

  Index width_;
  nn::Parameters parameters_;
  HierarchyEncoder encoder_;
};

/// `--preconditioner learned`. Each update takes in new conductances, and keeps the network's
/// weights until the next rebuild.
class LearnedMultigrid final : public Preconditioner {
 public:
  /// `monitor` hears if the first system lies outside the network's range.
  explicit LearnedMultigrid(
      std::shared_ptr<const MultigridNetwork> network = MultigridNetwork::shipped(),
      Monitor monitor = {})
      : network_(std::move(network)), monitor_(std::move(monitor)) {}

  void rebuild(const PressureSystem& system, std::span<const Index> floating_roots) override;
  void update(const PressureSystem& system, std::span<const Index> floating_roots) override;
  void apply(std::span<const double> residual, std::span<double> correction) override;
  int lifetime() const override { return 600; }

 private:
  std::shared_ptr<const MultigridNetwork> network_;
  Monitor monitor_;
  std::optional<LearnedCycle> cycle_;
};

}  // namespace porograph
