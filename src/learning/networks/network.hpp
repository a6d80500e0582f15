#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>

#include "engine/methods.hpp"
#include "engine/reservoir_step.hpp"
#include "learning/networks/network_features.hpp"
#include "learning/nn/parameters.hpp"
#include "learning/nn/tape.hpp"
#include "learning/nn/tensor_file.hpp"

namespace porograph {

/// The paper's network, of 66,242 parameters: encoders, two blocks of message passing between
/// cells and two between groups of cells, and heads for pressure and for one flux on each face.
class PaperNetwork {
 public:
  static constexpr std::string_view kind = "paper network";
  static constexpr Index width = 40;

  enum class Heads { both, pressure };
  struct Outputs {
    nn::Value pressure;
    nn::Value flux;
  };

  /// Untrained.
  PaperNetwork(NetworkDesign design, std::uint64_t seed);
  /// Throws InputError for a file that is damaged, of another kind or from a later release.
  explicit PaperNetwork(const nn::TensorFile& file);
  /// The trained model that is built into the program.
  static std::shared_ptr<const PaperNetwork> shipped();

  nn::TensorFile to_tensors() const;
  const NetworkDesign& design() const { return design_; }
  nn::Parameters& parameters() { return parameters_; }
  const nn::Parameters& parameters() const { return parameters_; }

  /// Starts `tape` afresh and runs the network on it.
  Outputs run(nn::Tape& tape, nn::Tape::Mode mode, const NetworkInput& input,
              Heads heads = Heads::both) const;

 private:
  /// Two layers with SiLU between them.
  struct Perceptron {
    nn::Linear first, second;
  };
  struct Block {
    Perceptron message, update;
    nn::Normalisation norm;
  };
  struct Head {
    Perceptron body;
    nn::Linear last;
  };
  class Recorder;

  Perceptron add_perceptron(const std::string& name, Index inputs);
  Head add_head(const std::string& name, Index inputs);

  NetworkDesign design_;
  nn::Parameters parameters_;
  Perceptron node_encoder_, edge_encoder_, coarse_encoder_, fusion_;
  std::array<Block, 4> blocks_;
  Head pressure_head_, flux_head_;
};

/// Proposes what a network predicts, on any pressure step.
class NetworkProposer final : public ReservoirProposer {
 public:
  explicit NetworkProposer(std::shared_ptr<const PaperNetwork> network = PaperNetwork::shipped(),
                           PaperNetwork::Heads heads = PaperNetwork::Heads::both)
      : network_(std::move(network)), heads_(heads) {}

  void propose(const ReservoirStep& step, Proposal& proposal) override {
    correct(step, {}, proposal);
  }
  /// The same from a base pressure of the caller's choice, as in NetworkEncoder.
  void correct(const ReservoirStep& step, std::span<const double> base, Proposal& proposal);

 private:
  std::shared_ptr<const PaperNetwork> network_;
  PaperNetwork::Heads heads_;
  std::shared_ptr<const Graph> graph_;
  std::optional<NetworkEncoder> encoder_;
  nn::Tape tape_;
};

/// The proposal network in a file, the paper's or a transfer network; the paper's shipped one if
/// the path is empty.
Methods::Maker<Proposer> network_proposer(const std::filesystem::path& model = {});

}  // namespace porograph
