#pragma once

#include <memory>
#include <optional>

#include "core/monitor.hpp"
#include "learning/networks/learned_encoder.hpp"
#include "learning/networks/learned_range.hpp"
#include "learning/networks/transfer_order.hpp"
#include "numerics/certificate/certificate.hpp"

namespace porograph {

/// An equation with no drive or datum, made ready for the network.
struct TransferInput {
  /// Keeps a view of `system`, and runs one classical cycle on it.
  TransferInput(const PressureSystem& system, std::span<const Index> floating_roots);

  const PressureSystem* system;
  Hierarchy hierarchy;
  std::deque<LevelFeatures> features;
  std::vector<double> cycled;  ///< The pressure after that cycle: the answer without a network.
  nn::Matrix residual;         ///< Its residual at unit length, in each channel.
};

/// The proposal network for any graph. It passes the residual of one classical cycle down the
/// hierarchy and up again in eight channels, through layers that are linear in it and are gated by
/// a HierarchyEncoder. The answer is the mix of those channels and that cycle with least energy.
/// A file may hold several members, trained apart: a deep ensemble.
class TransferNetwork {
 public:
  static constexpr std::string_view kind = "transfer network";
  static constexpr Index channels = 8, widest = 256, most_members = 32;

  /// Untrained.
  TransferNetwork(Index width, int members, std::uint64_t seed);
  /// Throws InputError for a file that is damaged, of another kind or from a later release.
  explicit TransferNetwork(const nn::TensorFile& file);
  /// The trained model that is built into the program.
  static std::shared_ptr<const TransferNetwork> shipped();

  nn::TensorFile to_tensors() const;
  nn::Parameters& parameters() { return parameters_; }
  const nn::Parameters& parameters() const { return parameters_; }
  int members() const { return static_cast<int>(members_.size()); }

  std::vector<double> predict(const TransferInput& input, nn::Tape& tape, int member = 0) const;

  /// The certificate's bound for the prediction and a balanced `flux`, over that for the cycle
  /// alone. Adds its gradient to `gradient`, unless that is empty.
  double loss(const TransferInput& input, const BalancedFlux& flux, int member, nn::Tape& tape,
              std::span<float> gradient = {}) const;

  TrainingRange range;

 private:
  static constexpr int layers_each_way = 3;

  /// y = (x + x mixing) (gate from the node's state), channel by channel.
  struct Layer {
    nn::Parameter mixing, gate, gate_bias;
  };
  struct Stage {
    std::array<Layer, layers_each_way> down, up;
    Layer to_coarse, to_fine;
  };
  struct Member {
    HierarchyEncoder encoder;
    std::array<Stage, level_kinds> stages{};
  };
  struct Answer {
    nn::Value channels;
    std::vector<double> mix;  ///< For each channel.
    std::vector<double> pressure;
  };

  Stage add_stage(const std::string& name);
  static nn::Value pass(nn::Tape& tape, const Member& member, const TapedHierarchy& levels,
                        nn::Value rhs, std::size_t depth);
  /// Calls `use` while the tape can still run backwards.
  void run(const TransferInput& input, int member, nn::Tape& tape, nn::Tape::Mode mode,
           FunctionRef<void(Answer&)> use) const;

  Index width_;
  nn::Parameters parameters_;
  std::vector<Member> members_;
};

/// `--proposal gnn`: the previous pressure, corrected by a network's first member, and its Darcy
/// flux.
class TransferProposer final : public ReservoirProposer {
 public:
  /// `monitor` hears if the first step lies outside the network's range.
  explicit TransferProposer(
      std::shared_ptr<const TransferNetwork> network = TransferNetwork::shipped(),
      Monitor monitor = {})
      : network_(std::move(network)), monitor_(std::move(monitor)) {}

  void propose(const ReservoirStep& step, Proposal& proposal) override;

 private:
  std::shared_ptr<const TransferNetwork> network_;
  Monitor monitor_;
  std::shared_ptr<const Graph> graph_;
  std::optional<StandardOrder> order_;
  nn::Tape tape_;
};

}  // namespace porograph
