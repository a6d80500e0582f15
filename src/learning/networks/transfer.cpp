#include "learning/networks/transfer.hpp"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/vectors.hpp"
#include "learning/nn/operations.hpp"
#include "numerics/solver/conjugate_gradients.hpp"
#include "numerics/solver/multigrid.hpp"

namespace porograph {

namespace embedded {
std::string_view transfer_network();
}

using nn::Value;

namespace {

constexpr int version = 1;
constexpr Index channels = TransferNetwork::channels;
/// Keeps the mix of channels that are nearly alike within single precision's reach.
constexpr double ridge = 1e-6;

Index width_in(const nn::TensorFile& file) {
  file.expect(TransferNetwork::kind, version);
  return file.integer("width", 1, TransferNetwork::widest);
}

using Mix = Eigen::Matrix<double, channels + 1, 1>;

/// A node's value in each channel, and then in the cycle.
Mix basis_at(nn::View values, std::span<const double> cycled, Index node) {
  Mix row;
  for (Index channel = 0; channel < channels; ++channel) row[channel] = values(node, channel);
  row[channels] = cycled[node];
  return row;
}

/// The Galerkin projection on that basis.
Mix best_mix(const PressureSystem& system, nn::View values, std::span<const double> cycled) {
  Eigen::Matrix<double, channels + 1, channels + 1> matrix;
  matrix.setZero();
  Mix rhs = Mix::Zero();
  for (Index e = 0; e < system.edge_count(); ++e) {
    const auto [from, to] = system.graph->edges()[e];
    const Mix drop = basis_at(values, cycled, from) - basis_at(values, cycled, to);
    matrix.noalias() += (system.conductance[e] * drop) * drop.transpose();
  }
  for (Index node = 0; node < system.node_count(); ++node) {
    const Mix row = basis_at(values, cycled, node);
    if (system.storage[node] != 0.0)
      matrix.noalias() += (system.storage[node] * row) * row.transpose();
    rhs += system.source[node] * row;
  }
  const Mix scale =
      matrix.diagonal().unaryExpr([](double x) { return x > 0.0 ? 1.0 / std::sqrt(x) : 0.0; });
  matrix = scale.asDiagonal() * matrix * scale.asDiagonal();
  matrix.diagonal().array() += ridge;
  return scale.cwiseProduct(matrix.ldlt().solve(scale.cwiseProduct(rhs)));
}

}  // namespace

TransferInput::TransferInput(const PressureSystem& given, std::span<const Index> floating_roots)
    : system(&given),
      hierarchy(given, floating_roots),
      cycled(given.node_count()),
      residual(given.node_count(), channels) {
  while (hierarchy.deepen())
    features.emplace_back(hierarchy, features.size(), std::span<const Index>());
  // The cycle sees the hierarchy's rounded numbers, so that units cannot sway its groups.
  PressureSystem rounded = given;
  for (auto* values : {&rounded.conductance, &rounded.storage}) {
    for (double& value : *values) value = static_cast<float>(value / hierarchy.unit);
  }
  Multigrid multigrid;
  multigrid.rebuild(rounded, floating_roots);
  LargeVector<double> left = given.source;
  for (const Index node : given.fixed) left[node] = 0.0;
  ConjugateGradients(given.node_count()).step(given, multigrid, cycled, left);

  const double length = norm(left);
  for (Index node = 0; node < given.node_count() && length > 0.0; ++node) {
    std::fill_n(&residual(node), channels, static_cast<float>(left[node] / length));
  }
}

TransferNetwork::Stage TransferNetwork::add_stage(const std::string& name) {
  const auto layer = [&](const std::string& part, float gate, float spread) -> Layer {
    return {parameters_.add(name + part + ".mixing", channels, channels, 0.0F, 0.05F),
            parameters_.add(name + part + ".gate", width_, channels, 0.0F, 0.03F),
            parameters_.add(name + part + ".bias", 1, channels, gate, spread)};
  };
  // Training starts from damped Jacobi, with another damping in each channel.
  Stage stage{.down{},
              .up{},
              .to_coarse = layer("to_coarse", 1.0F, 0.2F),
              .to_fine = layer("to_fine", 1.0F, 0.2F)};
  for (int k = 0; k < layers_each_way; ++k) {
    stage.down[k] = layer(fmt::format("down{}", k), 0.75F, 0.25F);
    stage.up[k] = layer(fmt::format("up{}", k), 0.75F, 0.25F);
  }
  return stage;
}

TransferNetwork::TransferNetwork(Index width, int members, std::uint64_t seed) : width_(width) {
  for (int at = 0; at < members; ++at) {
    const std::string name = fmt::format("member{}.", at);
    Member member{HierarchyEncoder(parameters_, name, width, 0)};
    for (std::size_t level = 0; level < level_kinds; ++level) {
      member.stages[level] = add_stage(fmt::format("{}level{}.", name, level));
    }
    members_.push_back(member);
  }
  parameters_.initialise(seed);
}

TransferNetwork::TransferNetwork(const nn::TensorFile& file) : width_(width_in(file)) {
  *this = TransferNetwork(width_, file.integer("members", 1, most_members), 0);
  parameters_.load(file);
  range = TrainingRange(file);
}

nn::TensorFile TransferNetwork::to_tensors() const {
  nn::TensorFile file(kind, version);
  file.set_number("width", width_);
  file.set_number("members", members());
  range.store(file);
  parameters_.store(file);
  return file;
}

std::shared_ptr<const TransferNetwork> TransferNetwork::shipped() {
  static const auto network = std::make_shared<const TransferNetwork>(
      nn::TensorFile::parse(embedded::transfer_network(), "the built-in model"));
  return network;
}

Value TransferNetwork::pass(nn::Tape& tape, const Member& member, const TapedHierarchy& levels,
                            Value rhs, std::size_t depth) {
  if (levels.is_last(depth)) return levels.solve_last(rhs);
  const Stage& stage = member.stages[std::min(depth, level_kinds - 1)];
  const auto gated = [&](const Layer& layer, Value x) {
    const Value gate =
        linear(tape, levels[depth].choices.state, nn::Linear{layer.gate, layer.gate_bias});
    return multiply(tape, gate, linear(tape, x, tape.parameter(layer.mixing), {}, x));
  };
  Value x;
  const auto exchange = [&](const Layer& layer) {
    const Value residual = x ? levels.residual(depth, x, rhs) : rhs;
    const Value change = gated(layer, scale_rows(tape, residual, levels[depth].inverse_diagonal));
    x = x ? add(tape, x, change) : change;
  };
  std::ranges::for_each(stage.down, exchange);
  const Value coarse_rhs =
      levels.to_coarse(depth, gated(stage.to_coarse, levels.residual(depth, x, rhs)));
  const Value coarse = pass(tape, member, levels, coarse_rhs, depth + 1);
  x = add(tape, x, gated(stage.to_fine, levels.to_fine(depth, coarse)));
  std::ranges::for_each(stage.up, exchange);
  return x;
}

void TransferNetwork::run(const TransferInput& input, int member, nn::Tape& tape,
                          nn::Tape::Mode mode, FunctionRef<void(Answer&)> use) const {
  tape.start(parameters_, mode);
  const TapedHierarchy levels(tape, members_[member].encoder, input.features);
  const Value output = pass(tape, members_[member], levels, tape.input(input.residual), 0);
  tape.forward({output});

  const nn::View values = tape.value(output);
  const Mix mix = best_mix(*input.system, values, input.cycled);
  Answer answer{output, {mix.begin(), mix.end()}, input.cycled};
  for (Index node = 0; node < values.rows && mix.allFinite(); ++node) {
    answer.pressure[node] = mix.dot(basis_at(values, input.cycled, node));
  }
  use(answer);
}

std::vector<double> TransferNetwork::predict(const TransferInput& input, nn::Tape& tape,
                                             int member) const {
  std::vector<double> pressure;
  run(input, member, tape, nn::Tape::Mode::inference,
      [&](Answer& answer) { pressure = std::move(answer.pressure); });
  return pressure;
}

// With the flux held, the squared bound's gradient is -2 times the residual. The mix is the best
// one, so it can be held too.
double TransferNetwork::loss(const TransferInput& input, const BalancedFlux& flux, int member,
                             nn::Tape& tape, std::span<float> gradient) const {
  const PressureSystem& system = *input.system;
  const double unit = prove(system, input.cycled, flux).bound;
  if (!(unit > 0.0)) return 0.0;
  double bound = 0.0;
  const auto mode = gradient.empty() ? nn::Tape::Mode::inference : nn::Tape::Mode::training;
  run(input, member, tape, mode, [&](Answer& answer) {
    bound = prove(system, answer.pressure, flux).bound;
    if (gradient.empty() || !(bound > 0.0)) return;
    std::vector<double> darcy(system.edge_count()), residual(system.node_count());
    system.darcy(answer.pressure, darcy, residual);
    const nn::View slope = tape.gradient(answer.channels);
    for (Index node = 0; node < slope.rows; ++node) {
      for (Index channel = 0; channel < channels; ++channel) {
        slope(node, channel) =
            static_cast<float>(-answer.mix[channel] * residual[node] / (bound * unit));
      }
    }
    tape.backward(gradient);
  });
  return bound / unit;
}

void TransferProposer::propose(const ReservoirStep& step, Proposal& proposal) {
  if (graph_ != step.system.graph) {
    const std::string objection = network_->range.objection(step.system, TransferNetwork::kind);
    if (!objection.empty()) monitor_.warn(objection);
    order_.emplace(step.grid, *step.system.graph);
    graph_ = step.system.graph;
  }
  proposal.name = "gnn";
  proposal.cycles = 1;
  proposal.pressure.assign(step.system.node_count(), 0.0);
  std::ranges::copy(step.previous_pressure, proposal.pressure.begin());
  step.system.impose_fixed(proposal.pressure);
  const PressureSystem system = order_->correction_system(step.system, proposal.pressure);
  order_->add(network_->predict(TransferInput(system, floating_roots(system)), tape_),
              proposal.pressure);
  proposal.flux = step.system.darcy_flux(proposal.pressure);
}

}  // namespace porograph
