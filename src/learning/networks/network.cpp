#include "learning/networks/network.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "learning/networks/transfer.hpp"
#include "learning/nn/operations.hpp"

namespace porograph {

namespace embedded {
std::string_view paper_network();
}

using nn::Value;

namespace {

constexpr int version = 1;
/// Beyond this, encoding the edges again costs less than keeping them in memory.
constexpr Index most_edges_kept = 20'000;

NetworkDesign design_in(const nn::TensorFile& file) {
  file.expect(PaperNetwork::kind, version);
  const std::string& grouping = file.text("grouping");
  if (std::ranges::count(grouping_names, grouping) == 0) {
    file.refuse(fmt::format("its grouping \"{}\" is unknown", grouping));
  }
  return {find_grouping(grouping), file.integer("rate_equivariant", 0, 1) == 1};
}

}  // namespace

/// Writes the model on a tape. A layer over joined inputs is taken a part at a time, and a layer
/// that feeds another with no activation between is folded into it: neither changes the function.
class PaperNetwork::Recorder {
 public:
  /// A level's edges, encoded but for the encoder's last layer.
  struct Edges {
    const NetworkMesh::Level& level;
    const nn::Matrix& features;
    const Perceptron& encoder;
    Value hidden{};
  };

  explicit Recorder(nn::Tape& tape) : tape_(tape) {}

  Value hidden(Value x, const Perceptron& layers) {
    return silu(tape_, linear(tape_, x, layers.first));
  }
  Value apply(Value x, const Perceptron& layers) {
    return linear(tape_, hidden(x, layers), layers.second);
  }

  /// h' = norm(h + update(h, mean over neighbours j of message(h, h_j, edge))).
  Value pass_messages(Value h, Edges& edges, const Block& block) {
    const Value receiver = linear(tape_, h, part(block.message.first, 0));
    const Value sender = linear(tape_, h, part(block.message.first, 1));
    const Value link = edge_term(edges, block.message.first);
    const Value heard =
        scale_rows(tape_, exchange(tape_, edges.level.graph, receiver, sender, link),
                   tape_.input(edges.level.inverse_degree));
    const Value messages = folded(heard, block.message.second, block.update.first, 1);
    return layer_norm(tape_, residual(h, block.update, messages), block.norm);
  }

  /// h' = h + fusion(h, the state of h's group).
  Value fuse(Value h, Value groups, const nn::SparseRows& spread, const Perceptron& fusion) {
    const Value term =
        linear(tape_, groups, part(fusion.first, 1), tape_.parameter(fusion.first.bias));
    return residual(h, fusion, mix(tape_, spread, term));
  }

  /// head(h_from, h_to, edge), up to its first activation.
  Value face_term(Value h, Edges& edges, const nn::Linear& layer) {
    const Value from = linear(tape_, h, part(layer, 0)), to = linear(tape_, h, part(layer, 1));
    return join_ends(tape_, edges.level.graph, from, to, edge_term(edges, layer));
  }

  Value finish(Value first, const Head& head) {
    return linear(tape_, silu(tape_, linear(tape_, silu(tape_, first), head.body.second)),
                  head.last);
  }

 private:
  Value part(const nn::Linear& layer, Index which) {
    return tape_.parameter(layer.weight.part(which * width, width));
  }

  /// `inner`, and then one part of `outer` with its bias.
  Value folded(Value x, const nn::Linear& inner, const nn::Linear& outer, Index which) {
    const Value weight = part(outer, which);
    const Value bias =
        linear(tape_, tape_.parameter(inner.bias), weight, tape_.parameter(outer.bias));
    return linear(tape_, x, linear(tape_, tape_.parameter(inner.weight), weight), bias);
  }

  Value edge_term(Edges& edges, const nn::Linear& layer) {
    if (!edges.hidden || (!tape_.training() && edges.features.rows() > most_edges_kept)) {
      edges.hidden = hidden(tape_.input(edges.features), edges.encoder);
    }
    return folded(edges.hidden, edges.encoder.second, layer, 2);
  }

  /// h + layers(h, other), given the first layer's term for `other`.
  Value residual(Value h, const Perceptron& layers, Value other) {
    const Value first = linear(tape_, h, part(layers.first, 0), {}, other);
    return linear(tape_, silu(tape_, first), layers.second, h);
  }

  nn::Tape& tape_;
};

PaperNetwork::Outputs PaperNetwork::run(nn::Tape& tape, nn::Tape::Mode mode,
                                        const NetworkInput& input, Heads heads) const {
  tape.start(parameters_, mode);
  Recorder recorder(tape);
  const NetworkMesh& mesh = *input.mesh;
  Recorder::Edges faces{mesh.fine, input.edges, edge_encoder_};
  Recorder::Edges contacts{mesh.coarse, mesh.coarse_edges, coarse_encoder_};

  Value cells = recorder.apply(tape.input(input.nodes), node_encoder_);
  for (const int block : {0, 1}) cells = recorder.pass_messages(cells, faces, blocks_[block]);
  Value groups = mix(tape, mesh.pool, cells);
  for (const int block : {2, 3}) groups = recorder.pass_messages(groups, contacts, blocks_[block]);
  cells = recorder.fuse(cells, groups, mesh.spread, fusion_);

  Outputs outputs;
  outputs.pressure =
      recorder.finish(linear(tape, cells, pressure_head_.body.first), pressure_head_);
  if (heads == Heads::pressure) {
    tape.forward({outputs.pressure});
    return outputs;
  }
  outputs.flux =
      recorder.finish(recorder.face_term(cells, faces, flux_head_.body.first), flux_head_);
  tape.forward({outputs.pressure, outputs.flux});
  return outputs;
}

PaperNetwork::Perceptron PaperNetwork::add_perceptron(const std::string& name, Index inputs) {
  return {parameters_.add_linear(name + ".0", inputs, width),
          parameters_.add_linear(name + ".2", width, width)};
}

PaperNetwork::Head PaperNetwork::add_head(const std::string& name, Index inputs) {
  return {add_perceptron(name, inputs), parameters_.add_linear(name + ".4", width, 1)};
}

PaperNetwork::PaperNetwork(NetworkDesign design, std::uint64_t seed) : design_(design) {
  node_encoder_ = add_perceptron("node_encoder", NetworkInput::node_features.size());
  edge_encoder_ = add_perceptron("edge_encoder", NetworkInput::edge_features.size());
  coarse_encoder_ = add_perceptron("coarse_encoder", 3);
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    const std::string name = fmt::format("blocks.{}.", block);
    blocks_[block] = {add_perceptron(name + "message", 3 * width),
                      add_perceptron(name + "update", 2 * width),
                      parameters_.add_normalisation(name + "norm", width)};
  }
  fusion_ = add_perceptron("fusion", 2 * width);
  pressure_head_ = add_head("pressure_head", width);
  flux_head_ = add_head("flux_head", 3 * width);
  parameters_.initialise(seed);
}

PaperNetwork::PaperNetwork(const nn::TensorFile& file) : PaperNetwork(design_in(file), 0) {
  parameters_.load(file);
}

nn::TensorFile PaperNetwork::to_tensors() const {
  nn::TensorFile file(kind, version);
  file.set_text("grouping", grouping_names[static_cast<int>(design_.grouping)]);
  file.set_number("rate_equivariant", design_.rate_equivariant ? 1 : 0);
  parameters_.store(file);
  return file;
}

std::shared_ptr<const PaperNetwork> PaperNetwork::shipped() {
  static const auto network = std::make_shared<const PaperNetwork>(
      nn::TensorFile::parse(embedded::paper_network(), "the built-in model"));
  return network;
}

void NetworkProposer::correct(const ReservoirStep& step, std::span<const double> base,
                              Proposal& proposal) {
  if (graph_ != step.system.graph) {
    encoder_.emplace(step.grid, network_->design());
    graph_ = step.system.graph;
  }
  const auto [pressure, flux] =
      network_->run(tape_, nn::Tape::Mode::inference, encoder_->encode(step, base), heads_);
  encoder_->decode(step, tape_.value(pressure), flux ? tape_.value(flux) : nn::View{}, proposal);
  proposal.name = "gnn";
}

Methods::Maker<Proposer> network_proposer(const std::filesystem::path& model) {
  std::shared_ptr<const PaperNetwork> paper = model.empty() ? PaperNetwork::shipped() : nullptr;
  if (!paper) {
    const nn::TensorFile file = nn::TensorFile::read(model);
    if (file.kind() != PaperNetwork::kind) {
      return [network = std::make_shared<const TransferNetwork>(file)](const Monitor& monitor) {
        return std::make_unique<TransferProposer>(network, monitor);
      };
    }
    paper = std::make_shared<const PaperNetwork>(file);
  }
  return [paper](const Monitor& /*monitor*/) { return std::make_unique<NetworkProposer>(paper); };
}

}  // namespace porograph
